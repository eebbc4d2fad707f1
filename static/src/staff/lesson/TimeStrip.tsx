import type { Figures, SavedFlag, StudentPeriod } from "../../protocol";
import { describeFlag } from "../../readings/describe";
import { timeSpent } from "../../readings/parts";
import { TimeSpent } from "../../readings/TimeSpent";
import { clock } from "../../text/format";
import { lessonText } from "../../text/lesson";
import { keysOf } from "../../ui";

const PERIOD_MS = 5000;
const MOST_BARS = 90;
const FEWEST_BARS = 24;
const NO_TIME = {
  screen_seconds: 0,
  paper_seconds: 0,
  wandering_seconds: 0,
  eyes_closed_seconds: 0,
  absent_seconds: 0,
  unknown_seconds: 0,
};

function sum(periods: StudentPeriod[]): Figures {
  const total = { ...NO_TIME };
  for (const part of keysOf(total)) {
    total[part] = periods.reduce((seconds, { figures }) => seconds + figures[part], 0);
  }
  return { ...total, on_task_share: null };
}

/** Time on task stands above the axis and time off task hangs below it, so that colour is not the only sign. */
export function TimeStrip({ periods, flags }: { periods: StudentPeriod[]; flags: SavedFlag[] }) {
  const from = periods[0]?.at_ms ?? 0;
  const end = (periods.at(-1)?.at_ms ?? 0) + PERIOD_MS;
  const barMs = PERIOD_MS * Math.ceil((end - from) / PERIOD_MS / MOST_BARS);
  const count = Math.max(Math.ceil((end - from) / barMs), FEWEST_BARS);
  const bars = Array.from({ length: count }, (): StudentPeriod[] => []);
  for (const period of periods) bars[Math.floor((period.at_ms - from) / barMs)]?.push(period);
  const to = from + count * barMs;
  const place = (ms: number) => `${(100 * ms) / (to - from)}%`;
  const pieces = (bar: StudentPeriod[], kinds: string[]) =>
    timeSpent(sum(bar))
      .filter(({ kind, seconds }) => kinds.includes(kind) && seconds > 0)
      .map(({ kind, seconds }) => (
        <span key={kind} data-part={kind} style={{ height: `${(100_000 * seconds) / barMs}%` }} />
      ));
  return (
    <div class="stack tight">
      <div class="time-strip" role="img" aria-label={lessonText.student.strip(clock(from), clock(end))}>
        {bars.map((bar, index) => (
          <div key={index}>
            <div>{pieces(bar, ["screen", "paper", "unseen"])}</div>
            <div>{pieces(bar, ["wandering", "eyes-closed"])}</div>
          </div>
        ))}
        {flags
          .filter((flag) => !flag.wrong)
          .map((flag, index) => (
            <i
              key={index}
              data-tone={describeFlag(flag).tone}
              style={{ left: place(flag.raised_ms - from), width: place((flag.cleared_ms ?? end) - flag.raised_ms) }}
            />
          ))}
      </div>
      <p class="row spread small muted" aria-hidden>
        <span>{clock(from)}</span>
        <span>{clock(to)}</span>
      </p>
      <TimeSpent figures={sum(periods)} />
    </div>
  );
}
