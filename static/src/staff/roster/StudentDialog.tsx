import { Link, Merge, Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { api } from "../../net/api";
import type { Class, ClassMember } from "../../protocol";
import { dateTime } from "../../text/format";
import { text } from "../../text/roster";
import { text as staff } from "../../text/staff";
import { Button, Check, Field, FormDialog } from "../../ui";
import { EraseDialog } from "./EraseDialog";
import { LinksDialog } from "./LinksDialog";
import { MergeDialog } from "./MergeDialog";

interface Props {
  group: Class;
  member: ClassMember;
  members: ClassMember[];
  needsGuardian: boolean;
  onChange: () => void;
  onClose: () => void;
}

export function StudentDialog({ group, member, members, needsGuardian, onChange, onClose }: Props) {
  const words = text.student;
  const [step, setStep] = useState<"link" | "merge" | "erase">();
  const back = () => setStep(undefined);
  const consentAt = member.guardian_consent_at;

  async function save(value: (name: string) => string) {
    const [name, on_roster, exempt] = [value("name"), Boolean(value("on_roster")), Boolean(value("exempt"))];
    const given = Boolean(value("guardian"));
    if (name !== member.name || on_roster !== member.on_roster) {
      await api("PATCH", "/students/{id}", { id: member.id, body: { name, on_roster } });
    }
    if (exempt !== member.exempt) await api("PUT", "/students/{id}/exempt", { id: member.id, body: { exempt } });
    if (needsGuardian && given !== Boolean(consentAt)) {
      await api("PUT", "/classes/{id}/guardian-consent", { id: group.id, body: { students: [member.id], given } });
    }
    onChange();
  }

  return (
    <>
      <FormDialog title={words.title} action={staff.save} onSubmit={save} onClose={onClose}>
        <Field name="name" label={staff.name} defaultValue={member.name} autocomplete="off" dir="auto" />
        <Check name="on_roster" defaultChecked={member.on_roster} help={words.onRosterHelp}>
          {words.onRoster}
        </Check>
        <Check name="exempt" defaultChecked={member.exempt} help={words.exemptHelp}>
          {words.exempt}
        </Check>
        {needsGuardian && (
          <Check
            name="guardian"
            defaultChecked={Boolean(consentAt)}
            help={consentAt ? words.guardianSince(dateTime(consentAt)) : undefined}
          >
            {words.guardian}
          </Check>
        )}
        <div class="row further">
          <Button icon={Link} onClick={() => setStep("link")}>
            {words.link}
          </Button>
          {members.length > 1 && (
            <Button icon={Merge} onClick={() => setStep("merge")}>
              {words.merge}
            </Button>
          )}
          <Button icon={Trash2} onClick={() => setStep("erase")}>
            {words.erase}
          </Button>
        </div>
      </FormDialog>
      {step === "link" && <LinksDialog group={group} students={member} onIssued={onChange} onClose={back} />}
      {step === "merge" && (
        <MergeDialog
          member={member}
          members={members}
          onMerged={() => {
            onClose();
            onChange();
          }}
          onClose={back}
        />
      )}
      {step === "erase" && <EraseDialog route="/students/{id}" student={member} onErased={onChange} onClose={back} />}
    </>
  );
}
