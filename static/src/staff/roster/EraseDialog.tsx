import { api } from "../../net/api";
import type { StudentId } from "../../protocol";
import { text } from "../../text/roster";
import { FormDialog } from "../../ui";

interface Props {
  /** A teacher's way to it, or an admin's. */
  route: "/students/{id}" | "/school/students/{id}";
  student: { id: StudentId; name: string };
  onErased: () => void;
  onClose: () => void;
}

export function EraseDialog({ route, student: { id, name }, onErased, onClose }: Props) {
  const erase = () => api("DELETE", route, { id }).then(onErased);
  return (
    <FormDialog title={text.erase.title} action={text.student.erase} danger onSubmit={erase} onClose={onClose}>
      <p>{text.erase.body(name)}</p>
    </FormDialog>
  );
}
