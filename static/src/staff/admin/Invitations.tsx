import { api } from "../../net/api";
import type { StaffInvitation } from "../../protocol";
import { text as admin } from "../../text/admin";
import { dateTime } from "../../text/format";
import { text } from "../../text/staff";
import { FormDialog } from "../../ui/FormDialog";
import { Table } from "../../ui/Table";
import { RowAction } from "../RowAction";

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
              <RowAction label={words.withdraw} name={words.withdrawNamed(email)}>
                {(close) => (
                  <FormDialog
                    title={words.withdrawTitle}
                    action={words.withdraw}
                    danger
                    onSubmit={() => api("DELETE", `/school/invitations/${id}`).then(onChange)}
                    onClose={close}
                  >
                    <p>{words.withdrawBody(email)}</p>
                  </FormDialog>
                )}
              </RowAction>
            </td>
          </tr>
        ))}
      </Table>
    </section>
  );
}
