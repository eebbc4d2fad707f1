import { Check } from "lucide-preact";
import { text } from "../../text/studies";
import { Button } from "../../ui";
import { type Labelling, optionsOf, titleOf } from "./labelling";

/** The scheme's labels, each with its key and its definition. */
export function LabelPad({ scheme, question, labelOf, onQuestion, onLabel }: Labelling) {
  return (
    <div class="stack">
      {scheme.questions.length > 1 && (
        <div class="row" role="group" aria-label={text.rater.questions}>
          {scheme.questions.map(({ key, title }, index) => (
            <Button key={key} aria-pressed={index === question} onClick={() => onQuestion(index)}>
              {index === question ? <u>{title}</u> : title} {labelOf(index) ?? "–"}
            </Button>
          ))}
        </div>
      )}
      <div class="choices" role="group" aria-label={text.rater.labels}>
        {optionsOf(scheme).map(({ key, title, definition, shortcut }) => (
          <button
            key={shortcut}
            type="button"
            class="choice study-label"
            aria-pressed={key === labelOf(question)}
            aria-keyshortcuts={shortcut}
            onClick={() => onLabel(key)}
          >
            <kbd>{shortcut.toUpperCase()}</kbd>
            <span class="stack tight">
              <strong>{title}</strong>
              <span class="small muted">{definition}</span>
            </span>
            <Check />
          </button>
        ))}
      </div>
      <p class="visually-hidden" role="status">
        {`${scheme.questions[question]?.title ?? ""}: ${titleOf(scheme, labelOf(question))}`}
      </p>
    </div>
  );
}
