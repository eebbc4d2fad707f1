import type { Lesson, LessonId } from "../../protocol";
import { MEASURES } from "../../readings/describe";
import { dateTime, dayAndMonth } from "../../text/format";
import { lessonText } from "../../text/lesson";
import { useSession } from "../session";

const MOST_BARS = 10;

/** A bar for each of the last lessons, which leads to its report. */
export function ClassTrend({ lessons, current }: { lessons: Lesson[]; current?: LessonId }) {
  const words = lessonText.trends;
  const measure = MEASURES[useSession().school.mode];
  const scored = lessons.filter(({ figures }) => measure.of(figures) !== null);
  if (scored.length < 2) return null;
  return (
    <section class="card stack">
      <div>
        <h2>{words.title}</h2>
        <p class="small muted">{measure.fullName}</p>
      </div>
      <ol class="class-trend small">
        {scored.slice(-MOST_BARS).map(({ id, started_at, figures, covered }) => {
          const value = measure.of(figures) ?? 0;
          const label = words.bar(dateTime(started_at), measure.format(value), covered);
          return (
            <li key={id}>
              <a href={`/lessons/${id}`} title={label} aria-current={id === current}>
                <strong>{measure.format(value)}</strong>
                <span class="bar" style={{ height: `${(9 * value) / measure.max}rem` }} />
                <span class="muted">{dayAndMonth(started_at)}</span>
                <span class="visually-hidden">{label}</span>
              </a>
            </li>
          );
        })}
      </ol>
    </section>
  );
}
