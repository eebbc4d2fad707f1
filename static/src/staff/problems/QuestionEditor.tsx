import { Trash2 } from "lucide-preact";
import { letter, LETTERS } from "../../problems/letters";
import { Maths } from "../../problems/Maths";
import type { Question } from "../../protocol";
import { text } from "../../text/problems";
import { Button, Check, Field } from "../../ui";
import { TextList } from "./TextList";

const MOST_ANSWERS_OR_HINTS = 10;

interface Props {
  place: number;
  question: Question;
  onChange: (question: Question) => void;
  onRemove?: () => void;
}

export function QuestionEditor({ place, question, onChange, onRemove }: Props) {
  const words = text.sets;
  const { prompt, choices, answers, hints, skill } = question;
  const [path, title] = [`questions.${place}`, text.ready.question(place + 1)];
  const change = (part: Partial<Question>) => onChange({ ...question, ...part });
  const multiple = choices.length > 0;
  return (
    <fieldset class="card stack" aria-label={title}>
      <div class="row spread">
        <h2>{title}</h2>
        {onRemove && <Button look="quiet" icon={Trash2} aria-label={words.drop(title)} onClick={onRemove} />}
      </div>
      <Field
        name={`${path}.prompt`}
        label={words.prompt}
        help={words.promptHelp}
        value={prompt}
        autocomplete="off"
        onInput={(event) => change({ prompt: event.currentTarget.value })}
      />
      {prompt.includes("$") && (
        <p>
          <span class="small muted">{words.preview}</span> <Maths>{prompt}</Maths>
        </p>
      )}
      <Check
        checked={multiple}
        onChange={() => change(multiple ? { choices: [], answers: [""] } : { choices: ["", ""], answers: [] })}
      >
        {words.multiple}
      </Check>
      {multiple ? (
        <>
          <TextList
            name={`${path}.choices`}
            items={choices}
            label={(other) => words.choice(letter(other))}
            add={words.addChoice}
            fewest={2}
            most={LETTERS.length}
            // Removing one moves the letters, so the right one is chosen again.
            onChange={(next) => change({ choices: next, answers: next.length < choices.length ? [] : answers })}
          />
          <fieldset>
            <legend>{words.rightChoice}</legend>
            <div class="row">
              {LETTERS.slice(0, choices.length).map((name) => (
                <label key={name} class="choice">
                  <input
                    type="radio"
                    required
                    name={`${path}.right`}
                    checked={answers.includes(name)}
                    onChange={() => change({ answers: [name] })}
                  />
                  {name}
                </label>
              ))}
            </div>
          </fieldset>
        </>
      ) : (
        <>
          <p class="small muted">{words.answerHelp}</p>
          <TextList
            name={`${path}.answers`}
            items={answers}
            label={(other) => words.answer(other + 1)}
            add={words.addAnswer}
            fewest={1}
            most={MOST_ANSWERS_OR_HINTS}
            onChange={(next) => change({ answers: next })}
          />
        </>
      )}
      <TextList
        name={`${path}.hints`}
        items={hints}
        label={(other) => words.hint(other + 1)}
        add={words.addHint}
        fewest={0}
        most={MOST_ANSWERS_OR_HINTS}
        onChange={(next) => change({ hints: next })}
      />
      <Field
        name={`${path}.skill`}
        label={text.ask.skill}
        required={false}
        value={skill ?? ""}
        autocomplete="off"
        onInput={(event) => change({ skill: event.currentTarget.value })}
      />
    </fieldset>
  );
}
