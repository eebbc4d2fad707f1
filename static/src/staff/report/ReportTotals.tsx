import type { Report, SettingsSince } from "../../protocol";
import { MEASURES } from "../../readings/describe";
import { cameraSeconds } from "../../readings/parts";
import { TimeSpent } from "../../readings/TimeSpent";
import { clock } from "../../text/format";
import { lessonText } from "../../text/lesson";
import { ClassChart } from "../lesson/ClassChart";
import { useSession } from "../session";
import { startOf } from "./history";

export function ReportTotals({ report: { lesson, line, settings, markers, low_points } }: { report: Report }) {
  const { mode } = useSession().school;
  const measure = MEASURES[mode];
  const last = settings.at(-1)?.settings;
  const scale = (step?: SettingsSince) => `${step?.settings.threshold} ${step?.settings.window_seconds}`;
  const changes = settings
    .filter((step) => step.settings.activity !== "break")
    .filter((step, index, scored) => scale(step) !== scale(scored[index - 1]));
  const ranWith = (step: SettingsSince) =>
    lessonText.report.since(
      clock(startOf(step, lesson)),
      measure.format(measure.threshold(step.settings)),
      step.settings.window_seconds,
    );
  return (
    <section class="card stack">
      <div class="class-now">
        <div class="class-figures">
          <div>
            <h2 class="small muted">{measure.fullName}</h2>
            <p class="figure">{measure.format(measure.of(lesson.figures))}</p>
            <p class="small muted">{lessonText.live.covers(lesson.covered, lesson.students)}</p>
          </div>
        </div>
        {last && line.length > 0 && (
          <ClassChart
            line={line}
            settings={{ ...last, mode }}
            settingsAt={(ms) =>
              settings.findLast((step) => startOf(step, lesson) <= ms)?.settings ?? settings[0]?.settings ?? last
            }
            markers={markers}
            lowPoints={low_points}
            note={changes.map(ranWith).join(" ")}
          />
        )}
      </div>
      {cameraSeconds(lesson.figures) > 0 && <TimeSpent figures={lesson.figures} />}
    </section>
  );
}
