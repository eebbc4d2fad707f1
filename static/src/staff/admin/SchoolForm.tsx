import { useState } from "preact/hooks";
import { api } from "../../net/api";
import { text } from "../../text/staff";
import { Choices, Field, Form, Notice, Submit } from "../../ui";
import { SavedMark } from "../SavedMark";
import { useSession } from "../session";

export function SchoolForm() {
  const words = text.school;
  const { school, refresh } = useSession();
  const [draft, setDraft] = useState({ name: school.name, days: String(school.retention_days), mode: school.mode });
  const [saved, setSaved] = useState(false);
  const fixed = school.location === "eu_eea";
  const losses = [
    school.mode === "full" && draft.mode === "attention_only" && words.erasing,
    Number(draft.days) > 0 && Number(draft.days) < school.retention_days && words.shortening,
  ].filter((loss) => loss !== false);

  function edit(change: Partial<typeof draft>) {
    setDraft({ ...draft, ...change });
    setSaved(false);
  }

  async function save() {
    await api("PATCH", "/school", { body: { name: draft.name, retention_days: Number(draft.days), mode: draft.mode } });
    setSaved(true);
    refresh();
  }

  return (
    <Form onSubmit={save}>
      <Field
        name="name"
        label={text.setup.schoolName}
        value={draft.name}
        onInput={(event) => edit({ name: event.currentTarget.value })}
      />
      <Field
        name="retention_days"
        type="number"
        min={1}
        max={3650}
        label={words.retention}
        help={words.retentionHelp}
        value={draft.days}
        onInput={(event) => edit({ days: event.currentTarget.value })}
      />
      {fixed ? (
        <Notice title={words.fixed}>{text.mode.options.attention_only.body}</Notice>
      ) : (
        <Choices {...text.mode} name="mode" value={draft.mode} onChange={(mode) => edit({ mode })} />
      )}
      {losses.map((loss) => (
        <Notice key={loss} tone="amber">
          {loss}
          <label class="check">
            <input type="checkbox" required /> {words.understood}
          </label>
        </Notice>
      ))}
      <div class="row end">
        <SavedMark saved={saved} />
        <Submit>{text.save}</Submit>
      </div>
    </Form>
  );
}
