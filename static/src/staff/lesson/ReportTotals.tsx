import type { Report, SettingsSince } from "../../protocol";
import { MEASURES } from "../../readings/describe";
import { cameraSeconds } from "../../readings/parts";
import { TimeSpent } from "../../readings/TimeSpent";
import { clock } from "../../text/format";
import { lessonText } from "../../text/lesson";
import { mayShow } from "../presenting";
import { useSession } from "../session";
import { ClassChart } from "./ClassChart";

export function ReportTotals({ report: { lesson, line, settings } }: { report: Report }) {
  const { mode } = useSession().school;
  const measure = MEASURES[mode];
  const shown = mayShow(lesson.covered);
  const last = settings.at(-1)?.settings;
  const ranWith = ({ since, settings: used }: SettingsSince) =>
    lessonText.report.since(
      clock(Math.max(0, Date.parse(since) - Date.parse(lesson.started_at))),
      measure.format(measure.threshold(used)),
      used.window_seconds,
    );
  return (
    <section class="card stack">
      <div class="class-now">
        <div class="class-figures">
          <div>
            <h2 class="small muted">{measure.fullName}</h2>
            <p class="figure">{measure.format(shown ? measure.of(lesson.figures) : null)}</p>
            <p class="small muted">{lessonText.live.covers(lesson.covered, lesson.students)}</p>
          </div>
        </div>
        {last && line.length > 0 && (
          <ClassChart line={line} settings={{ ...last, mode }} note={settings.map(ranWith).join(" ")} />
        )}
      </div>
      {shown && cameraSeconds(lesson.figures) > 0 && <TimeSpent figures={lesson.figures} />}
    </section>
  );
}
