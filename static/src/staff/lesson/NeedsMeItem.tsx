import { useComputed } from "@preact/signals";
import { Check } from "lucide-preact";
import { duration } from "../../text/format";
import { lessonText } from "../../text/lesson";
import type { Board } from "./board";
import { type Need, needOf } from "./needs";

interface Props {
  need: Need;
  board: Board;
  onOpen: () => void;
  onSeen: () => void;
}

export function NeedsMeItem({ need: { seat, label, icon: Icon, tone, seen }, board, onOpen, onSeen }: Props) {
  const words = lessonText.needs;
  const name = useComputed(() => seat.tile.value.name).value;
  const lasted = useComputed(() => duration(board.nowMs.value - (needOf(seat)?.sinceMs ?? 0)));
  return (
    <li class="need-row" data-tone={seen ? "plain" : tone}>
      <button type="button" class="need" aria-haspopup="dialog" onClick={onOpen}>
        <span class="emblem">
          <Icon />
        </span>
        <bdi class="truncate">{name}</bdi>
        <span class="small reason">
          {label} <span class="muted lasted">· {lasted}</span>
        </span>
      </button>
      <button
        type="button"
        class="seen-button small"
        aria-label={words.acknowledge(name)}
        aria-disabled={seen}
        onClick={onSeen}
      >
        {seen ? words.seen : <Check />}
      </button>
    </li>
  );
}
