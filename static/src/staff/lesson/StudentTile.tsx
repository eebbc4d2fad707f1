import { useComputed } from "@preact/signals";
import { BellOff, Bot } from "lucide-preact";
import type { ResolvedSettings } from "../../protocol";
import { AffectBadge } from "../../readings/AffectBadge";
import { describePresence, describeStatus, MEASURES } from "../../readings/describe";
import { common } from "../../text/common";
import { duration } from "../../text/format";
import { lessonText } from "../../text/lesson";
import { text } from "../../text/staff";
import { Badge } from "../../ui";
import { type Board, type LiveStudent, TREND_LENGTH } from "./board";
import { isPartOfDip, needOf } from "./needs";
import { Sparkline } from "./Sparkline";

/** Shorter spells are not worth a figure, and would have every tile counting seconds. */
const WORTH_TELLING_MS = 60_000;

interface Props {
  student: LiveStudent;
  board: Board;
  settings: ResolvedSettings;
  compact: boolean;
  onOpen: (student: LiveStudent) => void;
}

export function StudentTile({ student, board, settings, compact, onOpen }: Props) {
  const { name, simulated, status } = student.tile.value;
  const own = needOf(student);
  const need = own && isPartOfDip(own) && board.dipping.value ? undefined : own;
  const named = !settings.totals_only;
  const { label, icon: Icon, tone } = (named ? describeStatus : describePresence)(status);
  const measure = MEASURES[settings.mode];
  const threshold = measure.threshold(settings);
  const lasted = useComputed(() => {
    const { attention, since_ms } = student.tile.value.status;
    const ms = board.nowMs.value - since_ms;
    return attention !== "screen" && ms >= WORTH_TELLING_MS ? duration(ms) : undefined;
  }).value;
  return (
    <li class="tile" data-flag={need?.tone} data-tone={need?.tone} data-presence={status.presence}>
      <div class="who">
        <button type="button" class="open truncate" title={name} aria-haspopup="dialog" onClick={() => onOpen(student)}>
          <bdi>{name}</bdi>
        </button>
        {student.followUp.value.snoozed_until_ms !== null && (
          <span class="mark" title={lessonText.student.snoozedShort}>
            <BellOff />
            <span class="visually-hidden">{lessonText.student.snoozedShort}</span>
          </span>
        )}
        {simulated && (
          <span class="mark simulated" title={text.simulated}>
            <Bot />
            <span class="visually-hidden">{text.simulated}</span>
          </span>
        )}
      </div>
      <p class="reading" data-tone={tone}>
        <Icon />
        <span class="truncate" title={label}>
          {label}
        </span>
        {named && lasted && <span class="lasted">{common.lasting(lasted)}</span>}
      </p>
      <p class="score" hidden={!named}>
        <strong>{measure.format(measure.of(status))}</strong>{" "}
        <span class={compact ? "visually-hidden" : "muted"}>{measure.name}</span>
      </p>
      {!compact && <Sparkline values={student.trend} slots={TREND_LENGTH} measure={measure} threshold={threshold} />}
      {!need && <AffectBadge status={status} />}
      {need && (
        <Badge tone={need.tone} icon={need.icon}>
          {need.flag && <span class="visually-hidden">{common.flagged} </span>}
          {need.label}
        </Badge>
      )}
    </li>
  );
}
