import { Lock } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";
import type { SettingName } from "../../protocol";
import { settingsText } from "../../text/settings";
import { Badge, Check } from "../../ui";
import type { Scope } from "./draft";

interface Props {
  name: SettingName;
  help: string;
  scope: Scope;
  own: boolean;
  locked: boolean;
  onReset: () => void;
  onLock: (locked: boolean) => void;
  children: ComponentChildren;
}

/** One setting, with where its value comes from. */
export function SettingRow({ name, help, scope, own, locked, onReset, onLock, children }: Props) {
  const words = settingsText;
  const id = useId();
  const frozen = locked && scope !== "school";
  return (
    <fieldset class="setting" aria-labelledby={id} disabled={frozen}>
      <div class="stack tight">
        <strong id={id}>{words.names[name]}</strong>
        <p class="small muted">{help}</p>
        <div class="row origin">
          <Badge tone={own ? "good" : "plain"} icon={frozen ? Lock : undefined}>
            {frozen ? words.locked : words[own ? "own" : "inherited"][scope]}
          </Badge>
          {own && (
            <button type="button" class="link small" aria-label={words.resetNamed(words.names[name])} onClick={onReset}>
              {words.reset}
            </button>
          )}
        </div>
      </div>
      <div class="choices">
        {children}
        {scope === "school" && (
          <Check checked={locked} onChange={onLock}>
            {words.lock}
          </Check>
        )}
      </div>
    </fieldset>
  );
}
