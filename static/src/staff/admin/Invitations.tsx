import { api } from "../../net/api";
import type { StaffInvitation } from "../../protocol";
import { text as admin } from "../../text/admin";
import { dateTime } from "../../text/format";
import { text } from "../../text/staff";
import { RemoveButton, Table } from "../../ui";

export function Invitations({ list, onChange }: { list: StaffInvitation[]; onChange: () => void }) {
  const words = admin.staff;
  return (
    <section class="stack">
      <h2>{words.invitations}</h2>
      <Table label={words.invitations} columns={[text.email, text.teachers.role, words.expires, admin.actions]}>
        {list.map(({ id, email, role, expires_at }) => (
          <tr key={id}>
            <th scope="row">{email}</th>
            <td>{text.teachers.roles[role].title}</td>
            <td class="muted">{dateTime(expires_at)}</td>
            <td class="row-actions">
              <RemoveButton
                look="link"
                label={words.withdraw}
                aria-label={words.withdrawNamed(email)}
                title={words.withdrawTitle}
                onSubmit={() => api("DELETE", "/school/invitations/{id}", { id }).then(onChange)}
                warning={words.withdrawBody(email)}
              />
            </td>
          </tr>
        ))}
      </Table>
    </section>
  );
}
