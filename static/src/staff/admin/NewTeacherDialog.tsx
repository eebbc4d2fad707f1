import { useState } from "preact/hooks";
import { api } from "../../net/api";
import type { NewAccount, Role } from "../../protocol";
import { text } from "../../text/staff";
import { Choices, Field, FormDialog } from "../../ui";
import { NewPassword } from "../access/NewPassword";

export function NewTeacherDialog({ onAdded, onClose }: { onAdded: () => void; onClose: () => void }) {
  const words = text.teachers;
  const [role, setRole] = useState<Role>("teacher");

  async function add(value: (name: string) => string) {
    const account: NewAccount = { name: value("name"), email: value("email"), password: value("password"), role };
    await api("POST", "/accounts", { body: account });
    onAdded();
  }

  return (
    <FormDialog title={words.add} action={words.addAction} onSubmit={add} onClose={onClose}>
      <Field name="name" label={text.name} autocomplete="off" />
      <Field name="email" type="email" label={text.email} autocomplete="off" />
      <NewPassword label={words.firstPassword} help={words.firstPasswordHelp} />
      <Choices legend={words.role} name="role" options={words.roles} value={role} onChange={setRole} />
    </FormDialog>
  );
}
