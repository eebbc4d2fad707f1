import { Plus } from "lucide-preact";
import { useResource } from "../../net/useResource";
import type { Account } from "../../protocol";
import { text } from "../../text/staff";
import { Badge } from "../../ui/Badge";
import { DialogButton } from "../../ui/DialogButton";
import { Loaded } from "../../ui/Loaded";
import { Table } from "../../ui/Table";
import { PageHeader } from "../PageHeader";
import { NewTeacherDialog } from "./NewTeacherDialog";

export function TeachersPage() {
  const words = text.teachers;
  const accounts = useResource<Account[]>("/accounts");
  return (
    <div class="page narrow stack loose">
      <PageHeader title={words.title} lead={words.lead}>
        <DialogButton look="primary" icon={Plus} label={words.add}>
          {(close) => <NewTeacherDialog onAdded={accounts.reload} onClose={close} />}
        </DialogButton>
      </PageHeader>
      <Loaded from={accounts}>
        {(list) => (
          <Table label={words.title} columns={[text.name, text.email, words.role]}>
            {list.map(({ id, name, email, role }) => (
              <tr key={id}>
                <th scope="row">{name}</th>
                <td>{email}</td>
                <td>
                  <Badge tone={role === "admin" ? "good" : "plain"}>{words.roles[role].title}</Badge>
                </td>
              </tr>
            ))}
          </Table>
        )}
      </Loaded>
    </div>
  );
}
