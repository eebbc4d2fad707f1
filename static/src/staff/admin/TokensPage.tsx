import { KeyRound, Plus } from "lucide-preact";
import { api } from "../../net/api";
import { useResource } from "../../net/useResource";
import type { ApiToken } from "../../protocol";
import { text as admin } from "../../text/admin";
import { dateTime } from "../../text/format";
import { text } from "../../text/staff";
import { Badge } from "../../ui/Badge";
import { DialogButton } from "../../ui/DialogButton";
import { Empty } from "../../ui/Empty";
import { FormDialog } from "../../ui/FormDialog";
import { Loaded } from "../../ui/Loaded";
import { Table } from "../../ui/Table";
import { PageHeader } from "../PageHeader";
import { RowAction } from "../RowAction";
import { useSession } from "../session";
import { NewTokenDialog } from "./NewTokenDialog";

/** A teacher's own, or for an admin everybody's. */
export function TokensPage() {
  const words = admin.tokens;
  const tokens = useResource<ApiToken[]>("/tokens");
  const back = useSession().account.role === "admin" ? undefined : { href: "/account", label: text.account.title };
  return (
    <div class="page stack loose">
      <PageHeader title={words.title} lead={words.lead} back={back}>
        <DialogButton look="primary" icon={Plus} label={words.add}>
          {(close) => <NewTokenDialog onMade={tokens.reload} onClose={close} />}
        </DialogButton>
      </PageHeader>
      <Loaded from={tokens}>
        {(list) =>
          list.length === 0 ? (
            <Empty icon={KeyRound} title={words.emptyTitle} body={words.emptyBody} />
          ) : (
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
                    <RowAction label={words.revoke} name={words.revokeNamed(name)}>
                      {(close) => (
                        <FormDialog
                          title={words.revokeTitle}
                          action={words.revoke}
                          danger
                          onSubmit={() => api("DELETE", `/tokens/${id}`).then(tokens.reload)}
                          onClose={close}
                        >
                          <p>{words.revokeBody(name)}</p>
                        </FormDialog>
                      )}
                    </RowAction>
                  </td>
                </tr>
              ))}
            </Table>
          )
        }
      </Loaded>
    </div>
  );
}
