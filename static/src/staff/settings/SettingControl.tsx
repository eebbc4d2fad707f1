import type { Mode, SettingName } from "../../protocol";
import { settingsText } from "../../text/settings";
import { Choices, Field, keysOf } from "../../ui";
import type { Draft } from "./draft";

interface Props {
  name: SettingName;
  mode: Mode;
  shown: Draft;
  onEdit: (change: Draft) => void;
}

/** Fields carry the API's names, so that the server's refusal lands on the right one. */
export function SettingControl({ name, mode, shown, onEdit }: Props) {
  const words = settingsText;
  const { weights } = shown;
  switch (name) {
    case "threshold":
    case "reading_seconds":
    case "window_seconds": {
      const threshold = mode === "full" ? { label: words.mesLabel } : { label: words.shareLabel, min: 0, max: 100 };
      const kind = {
        threshold: { ...threshold, step: "any" },
        window_seconds: { label: words.windowLabel, min: 0 },
        reading_seconds: { label: words.readingLabel, min: 0, step: "any" },
      }[name];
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
    case "totals_only":
    case "auto_nudges":
      return (
        <label class="check">
          <input
            type="checkbox"
            name={name}
            checked={shown[name]}
            onChange={(event) => onEdit({ [name]: event.currentTarget.checked })}
          />
          {words.switches[name]}
        </label>
      );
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
          {keysOf(words.emotions).map((emotion) => (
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
