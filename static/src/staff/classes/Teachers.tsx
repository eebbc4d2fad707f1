import { UserPlus } from "lucide-preact";
import { api } from "../../net/api";
import { useResource } from "../../net/useResource";
import type { ClassId, Colleague, NewCoTeacher } from "../../protocol";
import { text } from "../../text/roster";
import { text as staff } from "../../text/staff";
import { Badge } from "../../ui/Badge";
import { DialogButton } from "../../ui/DialogButton";
import { Field } from "../../ui/Field";
import { FormDialog } from "../../ui/FormDialog";
import { Loaded } from "../../ui/Loaded";
import { RowAction } from "../RowAction";
import { useSession } from "../session";

interface Props {
  classId: ClassId;
  /** `left` is true when the caller took themselves off the class. */
  onChange: (left: boolean) => void;
}

export function Teachers({ classId, onChange }: Props) {
  const words = text.teachers;
  const me = useSession().account.id;
  const path = `/classes/${classId}/teachers`;
  const teachers = useResource<Colleague[]>(path);

  async function change(request: Promise<undefined>, left = false) {
    await request;
    teachers.reload();
    onChange(left);
  }

  const add = (value: (name: string) => string) =>
    change(api("POST", path, { email: value("email") } satisfies NewCoTeacher));

  return (
    <Loaded from={teachers}>
      {(list) => (
        <div class="stack">
          <ul class="people">
            {list.map(({ id, name }) => (
              <li key={id}>
                <bdi class="truncate">{name}</bdi>
                {id === me && <Badge>{words.you}</Badge>}
                {list.length > 1 && (
                  <RowAction label={words.remove} name={words.removeNamed(name)}>
                    {(close) => (
                      <FormDialog
                        title={words.removeTitle}
                        action={words.remove}
                        danger
                        onSubmit={() => change(api("DELETE", `${path}/${id}`), id === me)}
                        onClose={close}
                      >
                        <p>{words.removeBody(name)}</p>
                      </FormDialog>
                    )}
                  </RowAction>
                )}
              </li>
            ))}
          </ul>
          <div>
            <DialogButton icon={UserPlus} label={words.add}>
              {(close) => (
                <FormDialog title={words.add} action={words.addAction} onSubmit={add} onClose={close}>
                  <Field name="email" type="email" label={staff.email} help={words.addHelp} autocomplete="off" />
                </FormDialog>
              )}
            </DialogButton>
          </div>
        </div>
      )}
    </Loaded>
  );
}
