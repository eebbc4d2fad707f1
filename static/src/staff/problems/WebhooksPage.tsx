import { CircleAlert, CircleCheck, KeyRound, Plus, Send, Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { api } from "../../net/api";
import { useResource } from "../../net/useResource";
import type { AddedWebhook, NewWebhook, Webhook } from "../../protocol";
import "../../styles/problems.css";
import { dateTime } from "../../text/format";
import { text } from "../../text/problems";
import { DialogButton } from "../../ui/DialogButton";
import { Empty } from "../../ui/Empty";
import { Field } from "../../ui/Field";
import { FormDialog } from "../../ui/FormDialog";
import { Loaded } from "../../ui/Loaded";
import { Notice } from "../../ui/Notice";
import { Table } from "../../ui/Table";
import { PageHeader } from "../PageHeader";

const words = text.webhooks;

function Row({ hook: { url, tried_at, failure }, onRemove }: { hook: Webhook; onRemove: () => Promise<void> }) {
  return (
    <tr>
      <th scope="row">{url}</th>
      <td>
        {tried_at ? (
          <span class="row">
            {failure ? <CircleAlert /> : <CircleCheck />}
            {failure ?? words.delivered} <span class="small muted">{dateTime(tried_at)}</span>
          </span>
        ) : (
          words.never
        )}
      </td>
      <td>
        <DialogButton look="quiet" icon={Trash2} label={words.remove} aria-label={`${words.remove} ${url}`}>
          {(close) => (
            <FormDialog title={words.remove} action={words.remove} danger onSubmit={onRemove} onClose={close}>
              <p>{words.removeBody(url)}</p>
            </FormDialog>
          )}
        </DialogButton>
      </td>
    </tr>
  );
}

export function WebhooksPage() {
  const hooks = useResource<Webhook[]>("/webhooks");
  const [added, setAdded] = useState<AddedWebhook>();

  async function add(value: (name: string) => string) {
    setAdded(await api<AddedWebhook>("POST", "/webhooks", { url: value("url") } satisfies NewWebhook));
    hooks.reload();
  }

  async function remove({ id }: Webhook) {
    await api("DELETE", `/webhooks/${id}`);
    setAdded(undefined);
    hooks.reload();
  }

  return (
    <div class="page narrow stack loose">
      <PageHeader title={words.title} lead={words.lead}>
        <DialogButton look="primary" icon={Plus} label={words.add}>
          {(close) => (
            <FormDialog title={words.add} action={words.add} onSubmit={add} onClose={close}>
              <Field name="url" type="url" label={words.url} help={words.urlHelp} autocomplete="off" />
            </FormDialog>
          )}
        </DialogButton>
      </PageHeader>
      {added && (
        <Notice tone="good" icon={KeyRound} title={words.secretTitle}>
          <code class="webhook-secret">{added.secret}</code>
          {words.secretBody}
        </Notice>
      )}
      <Loaded from={hooks}>
        {(list) =>
          list.length === 0 ? (
            <Empty icon={Send} title={words.emptyTitle} body={words.emptyBody} />
          ) : (
            <Table label={words.title} columns={words.columns}>
              {list.map((hook) => (
                <Row key={hook.id} hook={hook} onRemove={() => remove(hook)} />
              ))}
            </Table>
          )
        }
      </Loaded>
    </div>
  );
}
