import { Link, Merge, Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { api } from "../../net/api";
import type { Class, ClassMember, Exemption, GuardianConsent, StudentChange } from "../../protocol";
import { dateTime } from "../../text/format";
import { text } from "../../text/roster";
import { text as staff } from "../../text/staff";
import { Button } from "../../ui/Button";
import { Check } from "../../ui/Check";
import { Field } from "../../ui/Field";
import { FormDialog } from "../../ui/FormDialog";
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
  const path = `/students/${member.id}`;
  const consentAt = member.guardian_consent_at;

  async function save(value: (name: string) => string) {
    const [name, on_roster, exempt] = [value("name"), Boolean(value("on_roster")), Boolean(value("exempt"))];
    const given = Boolean(value("guardian"));
    if (name !== member.name || on_roster !== member.on_roster) {
      await api("PATCH", path, { name, on_roster } satisfies StudentChange);
    }
    if (exempt !== member.exempt) await api("PUT", `${path}/exempt`, { exempt } satisfies Exemption);
    if (needsGuardian && given !== Boolean(consentAt)) {
      await api("PUT", `/classes/${group.id}/guardian-consent`, {
        students: [member.id],
        given,
      } satisfies GuardianConsent);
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
      {step === "link" && (
        <LinksDialog group={group} students={member} onIssued={onChange} onClose={() => setStep(undefined)} />
      )}
      {step === "merge" && (
        <MergeDialog
          member={member}
          members={members}
          onMerged={() => {
            onClose();
            onChange();
          }}
          onClose={() => setStep(undefined)}
        />
      )}
      {step === "erase" && (
        <EraseDialog path={path} name={member.name} onErased={onChange} onClose={() => setStep(undefined)} />
      )}
    </>
  );
}
