import type { Mode, PerEmotion, SettingName } from "../../protocol";
import { text } from "../../text/staff";
import { Choices } from "../../ui/Choices";
import { Field } from "../../ui/Field";
import type { Draft } from "./draft";

interface Props {
  name: SettingName;
  mode: Mode;
  shown: Draft;
  onEdit: (change: Draft) => void;
}

/** Fields carry the API's names, so that the server's refusal lands on the right one. */
export function SettingControl({ name, mode, shown, onEdit }: Props) {
  const words = text.settings;
  const { weights } = shown;
  switch (name) {
    case "threshold":
    case "window_seconds": {
      const threshold = mode === "full" ? { label: words.mesLabel } : { label: words.shareLabel, min: 0, max: 100 };
      const kind = name === "threshold" ? { ...threshold, step: "any" } : { label: words.windowLabel, min: 0 };
      return (
        <Field
          name={name}
          type="number"
          {...kind}
          value={shown[name]}
          onInput={(event) => onEdit({ [name]: event.currentTarget.value })}
        />
      );
    }
    case "formula":
      return (
        <Choices
          legend={words.names.formula}
          name={name}
          options={words.formulas}
          value={shown.formula}
          onChange={(formula) => onEdit({ formula })}
        />
      );
    case "weights":
      if (!weights) return null;
      return (
        <div class="weights">
          {(Object.keys(words.emotions) as (keyof PerEmotion)[]).map((emotion) => (
            <Field
              key={emotion}
              name={`weights.${emotion}`}
              type="number"
              step="any"
              label={words.emotions[emotion]}
              value={weights[emotion]}
              onInput={(event) => onEdit({ weights: { ...weights, [emotion]: event.currentTarget.value } })}
            />
          ))}
        </div>
      );
  }
}
