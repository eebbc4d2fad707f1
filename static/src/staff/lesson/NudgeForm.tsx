import { Bird, CircleDot, MessageSquare } from "lucide-preact";
import type { LessonId, NudgeKind, StudentId } from "../../protocol";
import { lessonText } from "../../text/lesson";
import { Field, Form, keysOf, Notice, Submit } from "../../ui";
import { act } from "./actions";

const NUDGE_GAP_MS = 60_000;
// Enter in the text field presses the first.
export const NUDGE_ICONS = { message: MessageSquare, circle: CircleDot, character: Bird };

interface Props {
  lesson: LessonId;
  student: StudentId;
  sinceLastMs: number;
}

export function NudgeForm({ lesson, student, sinceLastMs }: Props) {
  const words = lessonText.student;
  if (sinceLastMs < NUDGE_GAP_MS) return <Notice tone="good">{words.nudged}</Notice>;

  function send(value: (name: string) => string) {
    const kind = value("kind") as NudgeKind;
    const text = kind === "message" && value("text").trim() ? value("text") : undefined;
    return act(lesson, { type: "nudge", student, kind, text });
  }

  return (
    <section class="divided">
      <Form onSubmit={send}>
        <h3>{words.nudge}</h3>
        <Field name="text" label={words.ownWords} required={false} autocomplete="off" />
        <div class="row">
          {keysOf(NUDGE_ICONS).map((kind) => (
            <Submit key={kind} look={undefined} icon={NUDGE_ICONS[kind]} name="kind" value={kind}>
              {words.nudges[kind]}
            </Submit>
          ))}
        </div>
      </Form>
    </section>
  );
}
