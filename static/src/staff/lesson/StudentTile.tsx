import { useComputed } from "@preact/signals";
import { Bot } from "lucide-preact";
import type { ResolvedSettings } from "../../protocol";
import { describeFlag, describeStatus, MEASURES } from "../../readings/describe";
import { FlagBadge } from "../../readings/FlagBadge";
import { common } from "../../text/common";
import { duration } from "../../text/format";
import { text } from "../../text/staff";
import type { Board, Seat } from "./board";
import { Sparkline } from "./Sparkline";

/** Shorter spells are not worth a figure, and would have every tile counting seconds. */
const WORTH_TELLING_MS = 60_000;

export const tileId = (seat: Seat) => `student-${seat.id}`;

interface Props {
  seat: Seat;
  board: Board;
  settings: ResolvedSettings;
  compact: boolean;
}

export function StudentTile({ seat, board, settings, compact }: Props) {
  const { name, simulated, status } = seat.tile.value;
  const flag = seat.flag.value;
  const { label, icon: Icon, tone } = describeStatus(status);
  const measure = MEASURES[settings.mode];
  const lasted = useComputed(() => {
    const { attention, since_ms } = seat.tile.value.status;
    const ms = board.nowMs.value - since_ms;
    return attention !== "screen" && ms >= WORTH_TELLING_MS ? duration(ms) : undefined;
  }).value;
  return (
    <li
      id={tileId(seat)}
      class="tile"
      tabIndex={-1}
      data-flag={flag && describeFlag(flag).tone}
      data-presence={status.presence}
    >
      <div class="who">
        <bdi class="truncate" title={name}>
          {name}
        </bdi>
        {simulated && (
          <span class="simulated" title={text.simulated}>
            <Bot />
            <span class="visually-hidden">{text.simulated}</span>
          </span>
        )}
      </div>
      <p class="seen" data-tone={tone}>
        <Icon />
        <span class="truncate" title={label}>
          {label}
        </span>
        {lasted && <span class="lasted">{common.lasting(lasted)}</span>}
      </p>
      <p class="score">
        <strong>{measure.format(measure.of(status))}</strong>{" "}
        <span class={compact ? "visually-hidden" : "muted"}>{measure.name}</span>
      </p>
      {!compact && <Sparkline trend={seat.trend} max={measure.max} threshold={measure.threshold(settings)} />}
      {flag && <FlagBadge flag={flag} />}
    </li>
  );
}
