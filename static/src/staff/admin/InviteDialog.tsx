import { useState } from "preact/hooks";
import { api } from "../../net/api";
import type { Role } from "../../protocol";
import { text as admin } from "../../text/admin";
import { dateTime } from "../../text/format";
import { text } from "../../text/staff";
import { Choices, Field } from "../../ui";
import { SecretDialog } from "./SecretDialog";

export function InviteDialog({ onInvited, onClose }: { onInvited: () => void; onClose: () => void }) {
  const words = admin.staff;
  const [role, setRole] = useState<Role>("teacher");

  async function invite(value: (name: string) => string) {
    const email = value("email");
    const link = await api("POST", "/school/invitations", { body: { email, role } });
    onInvited();
    return { label: words.link, value: link.url, note: words.inviteBody(email, dateTime(link.expires_at)) };
  }

  return (
    <SecretDialog title={words.inviteTitle} action={words.inviteAction} make={invite} onClose={onClose}>
      <Field name="email" type="email" label={text.email} autocomplete="off" />
      <Choices legend={text.teachers.role} name="role" options={text.teachers.roles} value={role} onChange={setRole} />
    </SecretDialog>
  );
}
