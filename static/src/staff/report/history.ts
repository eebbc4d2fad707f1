import type { Lesson, Report, SettingsSince } from "../../protocol";
import { clock } from "../../text/format";
import { lessonText } from "../../text/lesson";

export const startOf = ({ since }: SettingsSince, lesson: Lesson) =>
  Math.max(0, Date.parse(since) - Date.parse(lesson.started_at));

/** In words, each stretch of the lesson that ran in totals-only mode. */
export function totalsOnlyStretches({ settings, lesson }: Report) {
  const times = settings
    .filter((step, index) => step.settings.totals_only !== (settings[index - 1]?.settings.totals_only ?? false))
    .map((step) => clock(startOf(step, lesson)));
  return times.flatMap((from, index) => (index % 2 === 0 ? lessonText.report.stretch(from, times[index + 1]) : []));
}
