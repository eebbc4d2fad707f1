import { useState } from "preact/hooks";
import { api } from "../../net/api";
import type { ClassId, ClassMember, GuardianConsent } from "../../protocol";
import { text } from "../../text/roster";
import { text as staff } from "../../text/staff";
import { CheckList, FormDialog } from "../../ui";

interface Props {
  classId: ClassId;
  students: Pick<ClassMember, "id" | "name" | "email" | "external_id" | "guardian_consent_at">[];
  onSaved?: () => void;
  onClose: () => void;
}

export function GuardiansDialog({ classId, students, onSaved, onClose }: Props) {
  const words = text.guardians;
  const [before] = useState(() => new Set(students.filter((it) => it.guardian_consent_at).map(({ id }) => id)));
  const [chosen, setChosen] = useState<ReadonlySet<string>>(before);
  const options = students.map(({ id, name, email, external_id }) => ({
    id,
    name: text.merge.option(name, text.details(email, external_id)),
  }));

  async function save() {
    for (const given of [false, true]) {
      const changed = students.map(({ id }) => id).filter((id) => chosen.has(id) === given && before.has(id) !== given);
      const change: GuardianConsent = { students: changed, given };
      if (changed.length > 0) await api("PUT", "/classes/{id}/guardian-consent", { id: classId, body: change });
    }
    onSaved?.();
  }

  return (
    <FormDialog title={words.button} action={staff.save} onSubmit={save} onClose={onClose}>
      <p class="muted">{students.length > 0 ? words.lead : words.none}</p>
      {students.length > 0 && (
        <CheckList legend={words.legend} options={options} chosen={chosen} onChange={setChosen} />
      )}
    </FormDialog>
  );
}
