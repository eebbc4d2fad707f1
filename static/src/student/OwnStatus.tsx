import type { ReadonlySignal } from "@preact/signals";
import type { Status } from "../protocol";
import { AffectBadge } from "../readings/AffectBadge";
import { describePresence, describeStatus, MEASURES, mostUrgent } from "../readings/describe";
import { FlagBadge } from "../readings/FlagBadge";
import { text } from "../text/student";
import type { Terms } from "./terms";

const UNSEEN = { attention: "unknown", lost: null, unusable: null, since_ms: 0, on_task_share: null } as const;

interface Props {
  status: ReadonlySignal<Status | undefined>;
  online: boolean;
  terms: Terms;
}

/** The same words and figure as on the teacher's tile. */
export function OwnStatus({ status: latest, online, terms: { mode, totals_only } }: Props) {
  const status = latest.value ?? { ...UNSEEN, flags: [], presence: online ? "camera_off" : "disconnected" };
  const { label, icon: Icon, tone } = (totals_only ? describePresence : describeStatus)(status);
  const flag = mostUrgent(status.flags);
  const measure = MEASURES[mode];
  const value = totals_only ? null : measure.of(status);
  return (
    <section class="own-status" aria-label={text.lesson.teacherSees}>
      <h2 class="small muted">{text.lesson.teacherSees}</h2>
      <span class="emblem" data-tone={tone}>
        <Icon />
      </span>
      <div>
        <p class="reading">{label}</p>
        {totals_only && <p class="small muted">{text.lesson.totalsOnly}</p>}
        <AffectBadge status={status} />
        <div role="status">{flag && <FlagBadge flag={flag} />}</div>
      </div>
      {value !== null && (
        <p class="number">
          <span class="figure">{measure.format(value)}</span>
          <br />
          <span class="small muted">{text.measure[mode]}</span>
        </p>
      )}
    </section>
  );
}
