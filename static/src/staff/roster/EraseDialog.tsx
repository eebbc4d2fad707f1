import { api } from "../../net/api";
import { text } from "../../text/roster";
import { FormDialog } from "../../ui/FormDialog";

interface Props {
  path: string;
  name: string;
  onErased: () => void;
  onClose: () => void;
}

export function EraseDialog({ path, name, onErased, onClose }: Props) {
  const erase = () => api("DELETE", path).then(onErased);
  return (
    <FormDialog title={text.erase.title} action={text.student.erase} danger onSubmit={erase} onClose={onClose}>
      <p>{text.erase.body(name)}</p>
    </FormDialog>
  );
}
