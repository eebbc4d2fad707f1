import { Pause, Play, X } from "lucide-preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { ClipMark, LabelScheme, RaterClip } from "../../protocol";
import { clock } from "../../text/format";
import { text } from "../../text/studies";
import { ActionButton, Button } from "../../ui";
import { Events } from "./Events";
import { LabelPad } from "./LabelPad";
import { handleKey, type Labelling, titleOf } from "./labelling";
import { usePlayback } from "./usePlayback";

const STEP_MS = 1000;
/** After this long without a frame, the camera was off. */
const HOLD_MS = 2000;
const SPEEDS = [0.5, 1, 1.5, 2];
const words = text.rater;

interface Props {
  clip: RaterClip;
  scheme: LabelScheme;
  onSave: (marks: ClipMark[]) => Promise<void>;
}

export function ClipPlayer({ clip, scheme, onSave }: Props) {
  const { now, speed, playing, toggle, seek, changeSpeed } = usePlayback(clip);
  const [element, several] = [useRef<HTMLDivElement>(null), scheme.questions.length > 1];
  const [question, onQuestion] = useState(0);
  // In the survey, an emotion is unseen until it is rated.
  const [marks, setMarks] = useState<ClipMark[]>(
    several ? scheme.questions.map(({ key }) => ({ question: key, at_ms: 0, label: null })) : [],
  );
  useLayoutEffect(() => element.current?.focus({ preventScroll: true }), []);

  const marksOf = (index: number) => marks.filter((mark) => mark.question === scheme.questions[index]?.key);
  const inForce = (index: number) =>
    marksOf(index)
      .filter((mark) => mark.at_ms <= now)
      .at(-1);
  const [own, current] = [marksOf(question), inForce(question)];
  const remove = (mark?: ClipMark) => setMarks(marks.filter((other) => other !== mark || mark.at_ms === 0));
  const frame = clip.frames.filter(({ at_ms }) => at_ms <= now).at(-1) ?? clip.frames[0];

  function onLabel(label: string | null) {
    if (current?.label === label) return;
    const mark = { question: scheme.questions[question]?.key ?? "", at_ms: current ? now : 0, label };
    const others = marks.filter((other) => other !== current || other.at_ms !== mark.at_ms);
    setMarks([...others, mark].sort((a, b) => a.at_ms - b.at_ms));
  }

  const labelling: Labelling = { scheme, question, onQuestion, onLabel, labelOf: (index) => inForce(index)?.label };
  const keys = {
    " ": toggle,
    arrowleft: () => seek(now - STEP_MS),
    arrowright: () => seek(now + STEP_MS),
    backspace: () => remove(current),
    enter: () => element.current?.querySelector("form")?.requestSubmit(),
  };

  return (
    <div
      ref={element}
      class="with-side study-task"
      role="group"
      aria-label={words.player}
      tabIndex={0}
      onKeyDown={(event) => handleKey(event, labelling, keys)}
    >
      <div class="stack">
        <div class="study-screen">
          {frame && Math.abs(now - frame.at_ms) < HOLD_MS ? (
            <img src={`data:image/jpeg;base64,${frame.image}`} alt={words.picture} decoding="sync" draggable={false} />
          ) : (
            words.noPicture
          )}
        </div>
        <div class="study-timeline small" aria-hidden="true">
          {own.map(({ at_ms, label }, index) => (
            <span key={at_ms} style={{ flexGrow: (own[index + 1]?.at_ms ?? clip.length_ms) - at_ms }}>
              <span>{titleOf(scheme, label)}</span>
            </span>
          ))}
        </div>
        <input
          type="range"
          class="study-position"
          aria-label={words.position}
          aria-valuetext={clock(now)}
          max={clip.length_ms}
          value={now}
          onInput={(event) => seek(event.currentTarget.valueAsNumber)}
        />
        <div class="row spread">
          <div class="row">
            <Button icon={playing ? Pause : Play} onClick={toggle}>
              {playing ? words.pause : words.play}
            </Button>
            <select
              aria-label={words.speed}
              value={speed}
              onChange={(event) => changeSpeed(Number(event.currentTarget.value))}
            >
              {SPEEDS.map((rate) => (
                <option key={rate} value={rate}>{`${rate}×`}</option>
              ))}
            </select>
            <span class="muted">{`${clock(now)} / ${clock(clip.length_ms)}`}</span>
          </div>
          <ActionButton look="primary" run={() => onSave(marks)}>
            {words.save}
          </ActionButton>
        </div>
        <p class="row small muted">
          {[...words.keys, ...(several ? [words.questionKeys] : [])].map(([key, action]) => (
            <span key={key}>
              <kbd>{key}</kbd> {action}
            </span>
          ))}
        </p>
      </div>
      <div class="stack loose">
        <LabelPad {...labelling} />
        <section class="stack tight">
          <h2>{words.changes}</h2>
          {own.length === 0 && <p class="small muted">{words.noChanges}</p>}
          <ol class="study-events small">
            {own.map((mark) => (
              <li key={mark.at_ms} aria-current={mark === current}>
                <span class="muted">{clock(mark.at_ms)}</span>
                {titleOf(scheme, mark.label)}
                {mark.at_ms > 0 && (
                  <Button
                    look="quiet"
                    icon={X}
                    aria-label={words.remove(clock(mark.at_ms))}
                    onClick={() => remove(mark)}
                  />
                )}
              </li>
            ))}
          </ol>
        </section>
        <Events events={clip.events} now={now} />
      </div>
    </div>
  );
}
