import { useState } from "preact/hooks";
import { api } from "../../net/api";
import { useResource } from "../../net/useResource";
import type { Student } from "../../protocol";
import { text } from "../../text/staff";
import { Badge } from "../../ui/Badge";
import { FormDialog } from "../../ui/FormDialog";
import { Loaded } from "../../ui/Loaded";

export function Roster({ path, onChange }: { path: string; onChange: () => void }) {
  const words = text.classes;
  const students = useResource<Student[]>(path);
  const [erasing, setErasing] = useState<Student>();

  async function erase({ id }: Student) {
    await api("DELETE", `/students/${id}`);
    students.reload();
    onChange();
  }

  if (students.data?.length === 0) return <p class="card small muted">{words.rosterEmpty}</p>;
  return (
    <>
      <Loaded from={students}>
        {(list) => (
          <ul class="card roster">
            {list.map((student) => (
              <li key={student.id}>
                <bdi class="truncate">{student.name}</bdi>
                {student.simulated && <Badge>{text.simulated}</Badge>}
                <button
                  type="button"
                  class="link small"
                  aria-label={words.eraseNamed(student.name)}
                  onClick={() => setErasing(student)}
                >
                  {words.erase}
                </button>
              </li>
            ))}
          </ul>
        )}
      </Loaded>
      {erasing && (
        <FormDialog
          title={words.eraseTitle}
          action={words.erase}
          danger
          onSubmit={() => erase(erasing)}
          onClose={() => setErasing(undefined)}
        >
          <p>{words.eraseBody(erasing.name)}</p>
        </FormDialog>
      )}
    </>
  );
}
