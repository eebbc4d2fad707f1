import type { Mode, OwnLesson } from "../protocol";
import { MEASURES } from "../readings/describe";
import { cameraSeconds } from "../readings/parts";
import { SavedFlags } from "../readings/SavedFlags";
import { TimeSpent } from "../readings/TimeSpent";
import { common } from "../text/common";
import { dateTime } from "../text/format";
import { text } from "../text/student";

export function OwnLessonItem({ lesson, mode }: { lesson: OwnLesson; mode: Mode }) {
  const measure = MEASURES[mode];
  return (
    <li>
      <div class="row spread">
        <p>
          <strong>{lesson.title ?? common.untitledLesson}</strong>{" "}
          <span class="small muted">{dateTime(lesson.started_at)}</span>
        </p>
        <p>
          <span class="small muted">{text.measure[mode]}</span>{" "}
          <strong>{measure.format(measure.of(lesson.figures))}</strong>
        </p>
      </div>
      {cameraSeconds(lesson.figures) > 0 ? (
        <TimeSpent figures={lesson.figures} />
      ) : (
        <p class="small muted">{text.data.noCamera}</p>
      )}
      <SavedFlags flags={lesson.flags} />
    </li>
  );
}
