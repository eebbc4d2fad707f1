import { presenting } from "../../net/presenting";
import { useResource } from "../../net/useResource";
import type { ClassId } from "../../protocol";
import { text } from "../../text/roster";
import { InfoDialog, Loaded } from "../../ui";
import { Private } from "../Private";
import { GuardiansDialog } from "../roster/GuardiansDialog";

export function ClassGuardians({ classId, onClose }: { classId: ClassId; onClose: () => void }) {
  const students = useResource("/school/students", { query: { class: classId } });
  if (students.data && !presenting.value) {
    return <GuardiansDialog classId={classId} students={students.data} onClose={onClose} />;
  }
  return (
    <InfoDialog title={text.guardians.button} onClose={onClose}>
      <Private>
        <Loaded from={students}>{() => null}</Loaded>
      </Private>
    </InfoDialog>
  );
}
