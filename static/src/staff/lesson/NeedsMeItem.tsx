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
  onAcknowledge: () => void;
}

export function NeedsMeItem({ need, board, onOpen, onAcknowledge }: Props) {
  const { student, label, icon: Icon, tone, acknowledged } = need;
  const words = lessonText.needs;
  const name = useComputed(() => student.tile.value.name).value;
  const lasted = useComputed(() => duration(board.nowMs.value - (needOf(student)?.sinceMs ?? 0)));
  return (
    <li class="need-row" data-tone={acknowledged ? "plain" : tone}>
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
        class="acknowledge small"
        aria-label={words.acknowledge(name)}
        aria-disabled={acknowledged}
        onClick={onAcknowledge}
      >
        {acknowledged ? words.seen : <Check />}
      </button>
    </li>
  );
}
