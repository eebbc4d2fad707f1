import { ArrowRightLeft, KeyRound, Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { api } from "../../net/api";
import type { StaffMember } from "../../protocol";
import { text as admin } from "../../text/admin";
import { dateTime } from "../../text/format";
import { text } from "../../text/staff";
import { Button, Check, Choices, Field, FormDialog, Select } from "../../ui";
import { SecretDialog } from "./SecretDialog";

interface Props {
  account: StaffMember;
  staff: StaffMember[];
  onChange: () => void;
  onClose: () => void;
}

export function AccountDialog({ account, staff, onChange, onClose }: Props) {
  const words = admin.staff;
  const [role, setRole] = useState(account.role);
  const [step, setStep] = useState<"reset" | "handOver" | "remove">();
  const back = () => setStep(undefined);
  const successors = staff
    .filter(({ id, disabled }) => id !== account.id && !disabled)
    .map(({ id, name, email }) => ({ id, name: `${name} · ${email}` }));

  function save(value: (name: string) => string) {
    const change = { name: value("name"), email: value("email"), role, disabled: Boolean(value("disabled")) };
    return api("PATCH", "/accounts/{id}", { id: account.id, body: change }).then(onChange);
  }

  async function reset() {
    const link = await api("POST", "/accounts/{id}/reset-link", { id: account.id });
    return { label: words.link, value: link.url, note: words.resetBody(account.email, dateTime(link.expires_at)) };
  }

  const handOver = (value: (name: string) => string) =>
    api("POST", "/accounts/{id}/hand-over", { id: account.id, body: { to: value("to") } }).then(onChange);
  const remove = () => api("DELETE", "/accounts/{id}", { id: account.id }).then(onChange);

  return (
    <>
      <FormDialog title={words.editTitle} action={text.save} onSubmit={save} onClose={onClose}>
        <Field name="name" label={text.name} defaultValue={account.name} autocomplete="off" />
        <Field name="email" type="email" label={text.email} defaultValue={account.email} autocomplete="off" />
        <Choices
          legend={text.teachers.role}
          name="role"
          options={text.teachers.roles}
          value={role}
          onChange={setRole}
        />
        <Check name="disabled" defaultChecked={account.disabled} help={words.disableHelp}>
          {words.disable}
        </Check>
        <div class="row further">
          <Button icon={KeyRound} onClick={() => setStep("reset")}>
            {words.reset}
          </Button>
          {account.classes > 0 && successors.length > 0 && (
            <Button icon={ArrowRightLeft} onClick={() => setStep("handOver")}>
              {words.handOver}
            </Button>
          )}
          <Button icon={Trash2} onClick={() => setStep("remove")}>
            {words.remove}
          </Button>
        </div>
      </FormDialog>
      {step === "reset" && (
        <SecretDialog title={words.reset} action={words.inviteAction} make={reset} onClose={back}>
          <p>{words.resetAsk(account.name)}</p>
        </SecretDialog>
      )}
      {step === "handOver" && (
        <FormDialog title={words.handOver} action={words.handOver} onSubmit={handOver} onClose={back}>
          <p>{words.handOverBody(account.name, account.classes)}</p>
          <Select name="to" required label={words.successor} none={words.choose} options={successors} />
        </FormDialog>
      )}
      {step === "remove" && (
        <FormDialog title={words.removeTitle} action={words.remove} danger onSubmit={remove} onClose={back}>
          <p>{words.removeBody(account.name)}</p>
        </FormDialog>
      )}
    </>
  );
}
