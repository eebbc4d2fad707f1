import { Pencil, Trash2 } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { api } from "../../net/api";
import { text } from "../../text/signOnStaff";
import { DialogButton } from "../../ui/DialogButton";
import { FormDialog } from "../../ui/FormDialog";

export const listOf = (typed: string) => typed.split(/[\s,;]+/).filter(Boolean);

/** What the other system asks for, by its label there. */
export function Addresses({ list }: { list: [string, string][] }) {
  return (
    <dl class="addresses stack tight small">
      {list.map(([label, address]) => (
        <div key={label}>
          <dt class="muted">{label}</dt>
          <dd>{address}</dd>
        </div>
      ))}
    </dl>
  );
}

interface Props {
  name: string;
  path: string;
  removeBody: string;
  editor: (close: () => void) => ComponentChildren;
  onChange: () => void;
  children: ComponentChildren;
}

export function Registered({ name, path, removeBody, editor, onChange, children }: Props) {
  const remove = () => api("DELETE", path).then(onChange);
  return (
    <div class="registered row spread" role="group" aria-label={name}>
      <div class="stack tight">
        <strong>{name}</strong>
        {children}
      </div>
      <div class="row">
        <DialogButton icon={Pencil} label={text.edit}>
          {editor}
        </DialogButton>
        <DialogButton look="quiet" icon={Trash2} label={text.remove}>
          {(close) => (
            <FormDialog title={text.removeTitle(name)} action={text.remove} danger onSubmit={remove} onClose={close}>
              <p>{removeBody}</p>
            </FormDialog>
          )}
        </DialogButton>
      </div>
    </div>
  );
}
