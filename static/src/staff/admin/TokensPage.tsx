import { KeyRound, Plus } from "lucide-preact";
import { api } from "../../net/api";
import { useResource } from "../../net/useResource";
import { text as admin } from "../../text/admin";
import { dateTime } from "../../text/format";
import { text } from "../../text/staff";
import { Badge, DialogButton, Empty, Loaded, RemoveButton, Table } from "../../ui";
import { PageHeader } from "../PageHeader";
import { useSession } from "../session";
import { NewTokenDialog } from "./NewTokenDialog";

/** A teacher's own, or for an admin everybody's. */
export function TokensPage() {
  const words = admin.tokens;
  const tokens = useResource("/tokens");
  const back = useSession().account.role === "admin" ? undefined : { href: "/account", label: text.account.title };
  return (
    <div class="page stack loose">
      <PageHeader title={words.title} lead={words.lead} back={back}>
        <DialogButton look="primary" icon={Plus} label={words.add}>
          {(close) => <NewTokenDialog onMade={tokens.reload} onClose={close} />}
        </DialogButton>
      </PageHeader>
      <Loaded from={tokens} empty={<Empty icon={KeyRound} title={words.emptyTitle} body={words.emptyBody} />}>
        {(list) => (
          <Table label={words.title} columns={[text.name, words.scope, words.used, admin.actions]}>
            {list.map(({ id, name, scope, classes, account_name, made_at, expires_at, used_at }) => (
              <tr key={id}>
                <th scope="row">
                  {name}
                  <p class="small muted">{words.owner(account_name, dateTime(made_at))}</p>
                </th>
                <td class="wrapping">
                  <Badge>{words.scopes[scope].title}</Badge>
                  <p class="small muted">{classes.map((group) => group.name).join(", ")}</p>
                </td>
                <td>
                  {used_at ? dateTime(used_at) : admin.never}
                  {expires_at && <p class="small muted">{words.expires(dateTime(expires_at))}</p>}
                </td>
                <td class="row-actions">
                  <RemoveButton
                    look="link"
                    label={words.revoke}
                    aria-label={words.revokeNamed(name)}
                    title={words.revokeTitle}
                    onSubmit={() => api("DELETE", "/tokens/{id}", { id }).then(tokens.reload)}
                    warning={words.revokeBody(name)}
                  />
                </td>
              </tr>
            ))}
          </Table>
        )}
      </Loaded>
    </div>
  );
}
