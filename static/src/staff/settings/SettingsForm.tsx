import { useState } from "preact/hooks";
import { api } from "../../net/api";
import type { SettingName, SettingsLevel } from "../../protocol";
import { common } from "../../text/common";
import { settingsText } from "../../text/settings";
import { text } from "../../text/staff";
import { Button, Form, Submit } from "../../ui";
import { SavedMark } from "../SavedMark";
import { type Draft, draftOf, overridesOf, ROUTES, type Scope, typed } from "./draft";
import { SettingControl } from "./SettingControl";
import { SettingRow } from "./SettingRow";

interface Props {
  scope: Scope;
  id: string;
  initial: SettingsLevel;
  onClose?: () => void;
}

export function SettingsForm({ scope, id, initial, onClose }: Props) {
  const [level, setLevel] = useState(initial);
  const [draft, setDraft] = useState(() => draftOf(initial));
  const [locks, setLocks] = useState(initial.locked);
  const [saved, setSaved] = useState(false);
  const { mode } = level.effective;
  const names: SettingName[] = [
    "threshold",
    "window_seconds",
    "totals_only",
    "auto_nudges",
    "reading_seconds",
    ...(mode === "full" ? (["formula", "weights"] as const) : []),
  ];
  const frozen = scope === "school" ? [] : level.locked;
  const own: Draft = { ...draft, ...Object.fromEntries(frozen.map((name) => [name, undefined])) };
  const inherited = typed(level.inherited);

  function edit(change: Draft) {
    setDraft({ ...draft, ...change });
    setSaved(false);
  }

  function lock(name: SettingName, locked: boolean) {
    setLocks(locked ? [...locks, name] : locks.filter((other) => other !== name));
    setSaved(false);
  }

  async function save() {
    setLevel(await api("PUT", ROUTES[scope], { id, body: overridesOf(own, level) }));
    if (scope === "school") await api("PATCH", "/school", { body: { locked: locks } });
    setSaved(true);
    onClose?.();
  }

  return (
    <Form onSubmit={save}>
      <div class="settings">
        {names.map((name) => (
          <SettingRow
            key={name}
            name={name}
            help={name === "threshold" && mode !== "full" ? settingsText.shareHelp : settingsText.help[name]}
            scope={scope}
            own={own[name] !== undefined}
            locked={locks.includes(name)}
            onReset={() => edit({ [name]: undefined })}
            onLock={(locked) => lock(name, locked)}
          >
            <SettingControl name={name} mode={mode} shown={own[name] === undefined ? inherited : own} onEdit={edit} />
          </SettingRow>
        ))}
      </div>
      <div class="row spread settings-actions">
        <p class="small muted">{settingsText.lead}</p>
        <div class="row">
          <SavedMark saved={saved} />
          {onClose && <Button onClick={onClose}>{common.cancel}</Button>}
          <Submit>{text.save}</Submit>
        </div>
      </div>
    </Form>
  );
}
