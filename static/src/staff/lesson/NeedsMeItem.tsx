import { useComputed } from "@preact/signals";
import type { RaisedFlag } from "../../protocol";
import { describeFlag } from "../../readings/describe";
import { duration } from "../../text/format";
import type { Board, Seat } from "./board";
import { tileId } from "./StudentTile";

export function NeedsMeItem({ seat, flag, board }: { seat: Seat; flag: RaisedFlag; board: Board }) {
  const { label, icon: Icon, tone } = describeFlag(flag);
  const name = useComputed(() => seat.tile.value.name);
  const lasted = useComputed(() => duration(board.nowMs.value - (seat.flag.value?.raised_ms ?? 0)));
  return (
    <li>
      <button
        type="button"
        class="need"
        data-tone={tone}
        onClick={() => document.getElementById(tileId(seat))?.focus()}
      >
        <span class="emblem">
          <Icon />
        </span>
        <bdi class="truncate">{name}</bdi>
        <span class="small reason">{label}</span>
        <span class="small muted lasted">{lasted}</span>
      </button>
    </li>
  );
}
