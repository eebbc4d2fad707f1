import { UserPlus } from "lucide-preact";
import { api } from "../../net/api";
import { useResource } from "../../net/useResource";
import type { ClassId } from "../../protocol";
import { text } from "../../text/roster";
import { text as staff } from "../../text/staff";
import { Badge, Field, FormButton, Loaded, RemoveButton } from "../../ui";
import { useSession } from "../session";

interface Props {
  classId: ClassId;
  /** `left` is true when the caller took themselves off the class. */
  onChange: (left: boolean) => void;
}

export function Teachers({ classId, onChange }: Props) {
  const words = text.teachers;
  const me = useSession().account.id;
  const teachers = useResource("/classes/{id}/teachers", { id: classId });

  async function change(request: Promise<undefined>, left = false) {
    await request;
    teachers.reload();
    onChange(left);
  }

  const add = (value: (name: string) => string) =>
    change(api("POST", "/classes/{id}/teachers", { id: classId, body: { email: value("email") } }));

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
                  <RemoveButton
                    look="link"
                    label={words.remove}
                    aria-label={words.removeNamed(name)}
                    title={words.removeTitle}
                    onSubmit={() =>
                      change(api("DELETE", "/classes/{id}/teachers/{account}", { id: classId, account: id }), id === me)
                    }
                    warning={words.removeBody(name)}
                  />
                )}
              </li>
            ))}
          </ul>
          <div>
            <FormButton icon={UserPlus} label={words.add} action={words.addAction} onSubmit={add}>
              <Field name="email" type="email" label={staff.email} help={words.addHelp} autocomplete="off" />
            </FormButton>
          </div>
        </div>
      )}
    </Loaded>
  );
}
