import { Pencil, Plus } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { text } from "../../text/signOnStaff";
import { FormButton, RemoveButton } from "../../ui";

export const listOf = (typed: string) => typed.split(/[\s,;]+/).filter(Boolean);

interface Props<T> {
  words: typeof text.oidc | typeof text.lti;
  /** What the other system asks for, by its label there. */
  addresses: Record<string, string>;
  list: T[];
  summary: (registered: T) => ComponentChildren;
  /** The fields of the form that changes one, or that adds one. */
  fields: (registered?: T) => ComponentChildren;
  save: (value: (name: string) => string, registered?: T) => Promise<unknown>;
  remove: (registered: T) => Promise<unknown>;
  onChange: () => void;
}

/** The card of the providers, or of the platforms, that a school has registered. */
export function Registrations<T extends { id: string; settings: { name: string } }>(props: Props<T>) {
  const { words, addresses, list, summary, fields, save, remove, onChange } = props;
  const editor = (was?: T) => (
    <FormButton
      icon={was ? Pencil : Plus}
      label={was ? text.edit : words.add}
      title={was?.settings.name}
      action={text.save}
      onSubmit={(value) => save(value, was).then(onChange)}
    >
      {fields(was)}
    </FormButton>
  );
  return (
    <section class="card stack">
      <div class="row spread">
        <div>
          <h2>{words.title}</h2>
          <p class="small muted">{words.lead}</p>
        </div>
        {editor()}
      </div>
      <dl class="addresses stack tight small">
        {Object.entries(addresses).map(([label, address]) => (
          <div key={label}>
            <dt class="muted">{label}</dt>
            <dd>{address}</dd>
          </div>
        ))}
      </dl>
      {list.length === 0 && <p class="muted">{words.none}</p>}
      {list.map((each) => (
        <div key={each.id} class="registered row spread" role="group" aria-label={each.settings.name}>
          <div class="stack tight">
            <strong>{each.settings.name}</strong>
            {summary(each)}
          </div>
          <div class="row">
            {editor(each)}
            <RemoveButton
              label={text.remove}
              title={text.removeTitle(each.settings.name)}
              onSubmit={() => remove(each).then(onChange)}
              warning={words.removeBody}
            />
          </div>
        </div>
      ))}
    </section>
  );
}
