import { X } from "lucide-preact";
import { letter } from "../../problems/letters";
import { Maths } from "../../problems/Maths";
import type { ShownQuestion } from "../../protocol";
import { text } from "../../text/questions";
import { Field, Submit } from "../../ui";

export function AnswerControls({ shown: { choices, tried } }: { shown: ShownQuestion }) {
  if (choices.length === 0) {
    return (
      <div class="with-button">
        <Field name="answer" label={text.answer} autocomplete="off" autocapitalize="off" spellcheck={false} />
        <Submit>{text.check}</Submit>
      </div>
    );
  }
  return (
    <div class="choices answer-choices" data-plain={choices.every((choice) => !choice)}>
      {choices.map((choice, place) => (
        <button
          key={place}
          class="button large"
          name="answer"
          value={letter(place)}
          aria-disabled={tried.includes(letter(place))}
        >
          <strong>{letter(place)}</strong>
          {choice && <Maths>{choice}</Maths>}
          {tried.includes(letter(place)) && <X />}
        </button>
      ))}
    </div>
  );
}
