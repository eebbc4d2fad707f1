import { UserPlus } from "lucide-preact";
import { useState } from "preact/hooks";
import { api } from "../../net/api";
import type { RaterInvitation, StudyDetail } from "../../protocol";
import { CopyButton } from "../../staff/classes/CopyButton";
import { common } from "../../text/common";
import { text } from "../../text/studies";
import { Badge, Button, Dialog, Field, Form, FormButton, Submit, Table } from "../../ui";

const words = text.raters;

export function Raters({ detail: { study, raters }, onChange }: { detail: StudyDetail; onChange: () => void }) {
  const [link, setLink] = useState<string>();
  const close = () => setLink(undefined);

  async function show(invitation: Promise<RaterInvitation>) {
    setLink((await invitation).link);
    onChange();
  }

  const add = (value: (name: string) => string) =>
    show(api("POST", "/studies/{id}/raters", { id: study.id, body: { name: value("name") } }));
  const act = (value: (name: string) => string) =>
    value("again")
      ? show(api("POST", "/study-raters/{id}/access", { id: value("again") }))
      : api("DELETE", "/study-raters/{id}/access", { id: value("out") }).then(onChange);

  return (
    <section class="stack">
      <div class="row spread">
        <h2>{words.title}</h2>
        {!study.ended_at && (
          <FormButton look="primary" icon={UserPlus} label={words.invite} action={words.action} onSubmit={add}>
            <Field name="name" label={text.name} autocomplete="off" />
          </FormButton>
        )}
      </div>
      {raters.length === 0 ? (
        <p class="muted">{words.none}</p>
      ) : (
        <Form onSubmit={act}>
          <Table label={words.title} columns={words.columns}>
            {raters.map(({ id, number, name, access, qualified, failed_rounds: failed, labels }) => (
              <tr key={id}>
                <th scope="row">
                  {name} <div class="small muted">rater-{number}</div>
                </th>
                <td>
                  <Badge tone={access === "joined" ? "good" : "plain"}>{words.access[access]}</Badge>
                </td>
                <td>
                  {study.schemes.map(({ key, title }) => qualified.includes(key) && <div key={key}>{title}</div>)}
                  {qualified.length === 0 && common.none}
                  {failed > 0 && <div class="small muted">{words.failed(failed)}</div>}
                </td>
                <td>{labels.toLocaleString()}</td>
                <td>
                  {!study.ended_at && (
                    <Submit look="quiet" name="again" value={id}>
                      {words.again}
                    </Submit>
                  )}
                  {access !== "none" && (
                    <Submit look="quiet" name="out" value={id}>
                      {words.shutOut}
                    </Submit>
                  )}
                </td>
              </tr>
            ))}
          </Table>
        </Form>
      )}
      {link && (
        <Dialog title={words.link} onClose={close}>
          <Field name="link" label={words.link} help={words.linkHelp} value={link} readOnly />
          <div class="row end">
            <CopyButton label={words.copy} value={link} />
            <Button onClick={close}>{common.close}</Button>
          </div>
        </Dialog>
      )}
    </section>
  );
}
