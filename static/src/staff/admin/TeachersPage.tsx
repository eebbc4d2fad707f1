import { Ban, Plus, Send } from "lucide-preact";
import { useResource } from "../../net/useResource";
import { text as admin } from "../../text/admin";
import { dateTime } from "../../text/format";
import { text } from "../../text/staff";
import { Badge, DialogButton, Loaded, Table } from "../../ui";
import { PageHeader } from "../PageHeader";
import { useSession } from "../session";
import { AccountDialog } from "./AccountDialog";
import { Invitations } from "./Invitations";
import { InviteDialog } from "./InviteDialog";
import { NewTeacherDialog } from "./NewTeacherDialog";

export function TeachersPage() {
  const words = { ...admin.staff, ...text.teachers };
  const { refresh } = useSession();
  const staff = useResource("/school/staff");
  const invitations = useResource("/school/invitations");

  function changed() {
    staff.reload();
    invitations.reload();
    refresh();
  }

  return (
    <div class="page stack loose">
      <PageHeader title={words.title} lead={words.lead}>
        <DialogButton icon={Plus} label={words.add}>
          {(close) => <NewTeacherDialog onAdded={changed} onClose={close} />}
        </DialogButton>
        <DialogButton look="primary" icon={Send} label={words.invite}>
          {(close) => <InviteDialog onInvited={invitations.reload} onClose={close} />}
        </DialogButton>
      </PageHeader>
      <Loaded from={staff}>
        {(list) => (
          <Table label={words.title} columns={[text.name, words.role, words.classes, words.lastSignIn, admin.actions]}>
            {list.map((account) => (
              <tr key={account.id}>
                <th scope="row">
                  <bdi>{account.name}</bdi>
                  <p class="small muted">{account.email}</p>
                </th>
                <td>
                  <div class="row badges">
                    <Badge tone={account.role === "admin" ? "good" : "plain"}>{words.roles[account.role].title}</Badge>
                    {account.disabled && (
                      <Badge tone="amber" icon={Ban}>
                        {words.disabled}
                      </Badge>
                    )}
                  </div>
                </td>
                <td>{account.classes}</td>
                <td class="muted">{account.signed_in_at ? dateTime(account.signed_in_at) : admin.never}</td>
                <td class="row-actions">
                  <DialogButton look="link" label={admin.edit} aria-label={admin.editNamed(account.name)}>
                    {(close) => <AccountDialog account={account} staff={list} onChange={changed} onClose={close} />}
                  </DialogButton>
                </td>
              </tr>
            ))}
          </Table>
        )}
      </Loaded>
      <Loaded from={invitations}>
        {(list) => list.length > 0 && <Invitations list={list} onChange={invitations.reload} />}
      </Loaded>
    </div>
  );
}
