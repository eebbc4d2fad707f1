import { useAction } from "../../net/useAction";
import { useResource } from "../../net/useResource";
import type { LessonId, SavedFlag, StudentId } from "../../protocol";
import { SavedFlags } from "../../readings/SavedFlags";
import { clock } from "../../text/format";
import { lessonText } from "../../text/lesson";
import { Loaded, Notice } from "../../ui";
import { judge } from "./actions";
import { NUDGE_ICONS } from "./NudgeForm";
import { TimeStrip } from "./TimeStrip";

interface Props {
  lesson: LessonId;
  student: StudentId;
  /** A new value reads it again. */
  version?: number;
  onJudged?: () => void;
}

export function StudentTimeline({ lesson, student, version, onJudged }: Props) {
  const words = lessonText.student;
  const timeline = useResource("/lessons/{id}/timeline", { id: lesson, query: { student }, version });
  const { run, refusal } = useAction();
  const verdict = (flag: SavedFlag) => (
    <button
      type="button"
      class="link"
      onClick={() =>
        run(judge(lesson, student, flag, !flag.wrong), () => {
          timeline.reload();
          onJudged?.();
        })
      }
    >
      {flag.wrong ? words.unmarkWrong : words.markWrong}
    </button>
  );
  return (
    <section class="stack student-timeline">
      <h3 class="visually-hidden">{words.timeline}</h3>
      {refusal && <Notice tone="red">{refusal}</Notice>}
      <Loaded from={timeline}>
        {({ periods, flags, nudges }) => (
          <>
            {periods.length > 0 ? (
              <TimeStrip periods={periods} flags={flags} />
            ) : (
              <p class="muted">{words.noTimeline}</p>
            )}
            <div hidden={flags.length + nudges.length === 0}>
              <SavedFlags flags={flags} action={verdict} />
              <ul class="saved-flags small">
                {nudges.map(({ at_ms, kind, automatic }) => {
                  const Icon = NUDGE_ICONS[kind];
                  return (
                    <li key={at_ms} data-tone="plain">
                      <Icon /> {words.nudgeAt(words.nudges[kind], clock(at_ms), automatic)}
                    </li>
                  );
                })}
              </ul>
            </div>
          </>
        )}
      </Loaded>
    </section>
  );
}
