import { ArrowRight, CircleCheck, Lightbulb, SkipForward } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Maths } from "../../problems/Maths";
import type { OwnQuestions, QuestionAction, QuestionId, ShownQuestion } from "../../protocol";
import "../../styles/questions.css";
import { text } from "../../text/questions";
import { Form, Notice, Submit } from "../../ui";
import { AnswerControls } from "./AnswerControls";
import { useQuestions } from "./useQuestions";

interface Props {
  own: OwnQuestions;
  shown: ShownQuestion;
  act: (id: QuestionId, action: QuestionAction) => Promise<void>;
}

function Shown({ own, shown, act }: Props) {
  const { id, number, prompt, hints, hints_left, tried, state } = shown;
  const heading = useRef<HTMLHeadingElement>(null);
  // The clock has started, so it must be in view. Later, the control that had the focus has just gone.
  useLayoutEffect(() => heading.current?.focus(), [state]);
  const wrong = state === "working" ? tried.at(-1) : undefined;

  function other(value: (name: string) => string) {
    if (value("do") === "next") return own.next ? act(own.next, { type: "see" }) : undefined;
    return act(id, value("do") === "hint" ? { type: "hint", number: hints.length + 1 } : { type: "skip" });
  }

  return (
    <section class="question stack" aria-labelledby="question">
      <h2 id="question" ref={heading} tabIndex={-1}>
        {text.title(number, own.open)}
      </h2>
      <p class="prompt">{prompt ? <Maths>{prompt}</Maths> : text.spoken}</p>
      {state === "working" && (
        <Form onSubmit={(value) => act(id, { type: "answer", answer: value("answer") })}>
          <AnswerControls shown={shown} />
        </Form>
      )}
      {wrong !== undefined && <Notice tone="amber">{text.wrong(wrong)}</Notice>}
      {hints.map((hint, place) => (
        <Notice key={place} icon={Lightbulb} title={text.hintNumber(place + 1)}>
          <Maths>{hint}</Maths>
        </Notice>
      ))}
      {state !== "working" && (
        <Notice
          tone={state === "solved" ? "good" : "plain"}
          icon={state === "solved" ? CircleCheck : SkipForward}
          title={text[state]}
        >
          {!own.next && own.open > 1 && text.allDone}
        </Notice>
      )}
      <Form onSubmit={other}>
        <div class="row spread">
          <p class="small muted">{text.seenByTeacher}</p>
          <div class="row">
            {state === "working" && hints_left > 0 && (
              <Submit look="quiet" icon={Lightbulb} name="do" value="hint">
                {text.hint}
              </Submit>
            )}
            {state === "working" && (
              <Submit look="quiet" icon={SkipForward} name="do" value="skip">
                {text.skip}
              </Submit>
            )}
            {state !== "working" && own.next && (
              <Submit icon={ArrowRight} name="do" value="next">
                {text.next}
              </Submit>
            )}
          </div>
        </div>
      </Form>
    </section>
  );
}

export function QuestionCard({ secret, changes }: { secret: string; changes: number }) {
  const { own, act } = useQuestions(secret, changes);
  return own?.shown ? <Shown key={own.shown.id} own={own} shown={own.shown} act={act} /> : null;
}
