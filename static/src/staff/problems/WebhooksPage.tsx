import { CircleAlert, CircleCheck, KeyRound, Plus, Send } from "lucide-preact";
import { useState } from "preact/hooks";
import { api } from "../../net/api";
import { useResource } from "../../net/useResource";
import type { AddedWebhook, Webhook } from "../../protocol";
import "../../styles/problems.css";
import { dateTime } from "../../text/format";
import { text } from "../../text/problems";
import { Empty, Field, FormButton, Loaded, Notice, RemoveButton, Table } from "../../ui";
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
        <RemoveButton
          label={words.remove}
          aria-label={`${words.remove} ${url}`}
          onSubmit={onRemove}
          warning={words.removeBody(url)}
        />
      </td>
    </tr>
  );
}

export function WebhooksPage() {
  const hooks = useResource("/webhooks");
  const [added, setAdded] = useState<AddedWebhook>();

  async function add(value: (name: string) => string) {
    setAdded(await api("POST", "/webhooks", { body: { url: value("url") } }));
    hooks.reload();
  }

  async function remove({ id }: Webhook) {
    await api("DELETE", "/webhooks/{id}", { id });
    setAdded(undefined);
    hooks.reload();
  }

  return (
    <div class="page narrow stack loose">
      <PageHeader title={words.title} lead={words.lead}>
        <FormButton look="primary" icon={Plus} label={words.add} onSubmit={add}>
          <Field name="url" type="url" label={words.url} help={words.urlHelp} autocomplete="off" />
        </FormButton>
      </PageHeader>
      {added && (
        <Notice tone="good" icon={KeyRound} title={words.secretTitle}>
          <code class="webhook-secret">{added.secret}</code>
          {words.secretBody}
        </Notice>
      )}
      <Loaded from={hooks} empty={<Empty icon={Send} title={words.emptyTitle} body={words.emptyBody} />}>
        {(list) => (
          <Table label={words.title} columns={words.columns}>
            {list.map((hook) => (
              <Row key={hook.id} hook={hook} onRemove={() => remove(hook)} />
            ))}
          </Table>
        )}
      </Loaded>
    </div>
  );
}
