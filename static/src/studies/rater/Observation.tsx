import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { LabelScheme, LivePrompt } from "../../protocol";
import { text } from "../../text/studies";
import { Button, Form, Submit, useInterval } from "../../ui";
import { Events } from "./Events";
import { LabelPad } from "./LabelPad";
import { handleKey, type Labelling } from "./labelling";

const TICK_MS = 200;
const words = text.rater;

interface Props {
  prompt: LivePrompt;
  scheme: LabelScheme;
  onSave: (labels: (string | null)[]) => Promise<void>;
  onSkip: () => void;
}

export function Observation({ prompt, scheme, onSave, onSkip }: Props) {
  const element = useRef<HTMLDivElement>(null);
  const [begins] = useState(() => Date.now() + prompt.starts_in_ms);
  const [now, setNow] = useState(-prompt.starts_in_ms);
  const [question, onQuestion] = useState(0);
  const [labels, setLabels] = useState<Record<number, string | null>>({});
  useLayoutEffect(() => element.current?.focus({ preventScroll: true }), []);
  useInterval(() => setNow(Date.now() - begins), TICK_MS);

  const phase = now < 0 ? "find" : now < prompt.length_ms ? "watch" : "answer";
  const seconds = Math.ceil(((now < 0 ? 0 : prompt.length_ms) - now) / 1000);
  const ready = phase === "answer" && Object.keys(labels).length > 0;
  const onLabel = (label: string | null) => setLabels({ ...labels, [question]: label });
  const labelling: Labelling = { scheme, question, onQuestion, onLabel, labelOf: (index) => labels[index] };
  const submit = () => element.current?.querySelector("form")?.requestSubmit();

  return (
    <div
      ref={element}
      class="with-side study-task"
      role="group"
      aria-label={words.live}
      tabIndex={0}
      onKeyDown={(event) => handleKey(event, labelling, { enter: submit })}
    >
      <div class="stack loose">
        <div class="card stack study-prompt" data-tone={phase === "watch" ? "good" : "plain"}>
          <h2>{prompt.student_name}</h2>
          <p role="timer">{phase === "answer" ? words.answer : words[phase](seconds)}</p>
          <p class="visually-hidden" role="status">{`${words.phases[phase]}: ${prompt.student_name}`}</p>
          <Form
            onSubmit={() => (ready ? onSave(scheme.questions.map((_, index) => labels[index] ?? null)) : undefined)}
          >
            <div class="row">
              <Submit aria-disabled={!ready}>{words.save}</Submit>
              <Button aria-disabled={phase === "find"} onClick={onSkip}>
                {words.skip}
              </Button>
            </div>
          </Form>
        </div>
        <Events events={prompt.events} now={now} />
      </div>
      <LabelPad {...labelling} />
    </div>
  );
}
