import { useState } from "preact/hooks";
import { api } from "../../net/api";
import { useResource } from "../../net/useResource";
import type { ConsentChange } from "../../protocol";
import { text as admin } from "../../text/admin";
import { dateTime } from "../../text/format";
import { text } from "../../text/staff";
import { Badge, Check, Form, Loaded, Submit, TextArea } from "../../ui";
import { PageHeader } from "../PageHeader";
import { SavedMark } from "../SavedMark";

export function ConsentPage() {
  const words = admin.consent;
  const policy = useResource("/school/consent");
  const [saved, setSaved] = useState(false);

  async function save(value: (name: string) => string) {
    const change: ConsentChange = { text: value("text"), requires_guardian: Boolean(value("requires_guardian")) };
    await api("PATCH", "/school/consent", { body: change });
    setSaved(true);
    policy.reload();
  }

  return (
    <div class="page narrow stack loose">
      <PageHeader title={text.nav.admin.consent} lead={words.lead} />
      <Loaded from={policy}>
        {({ requires_guardian, versions }) => (
          <>
            <section class="card" onInput={() => setSaved(false)}>
              <Form onSubmit={save}>
                <h2>{words.words}</h2>
                <TextArea name="text" label={words.text} help={words.textHelp} defaultValue={versions[0]?.text} />
                <h2 class="divided">{words.guardians}</h2>
                <Check name="requires_guardian" defaultChecked={requires_guardian} help={words.requireHelp}>
                  {words.require}
                </Check>
                <div class="row end">
                  <SavedMark saved={saved} />
                  <Submit>{text.save}</Submit>
                </div>
              </Form>
            </section>
            {versions.length > 0 && (
              <section class="card stack">
                <h2>{words.versions}</h2>
                {versions.map((version, place) => (
                  <details key={version.version}>
                    <summary>
                      {words.version(version.version, dateTime(version.since))}{" "}
                      {place === 0 && <Badge tone="good">{words.inForce}</Badge>}
                    </summary>
                    <p class="school-words" dir="auto">
                      {version.text || words.empty}
                    </p>
                  </details>
                ))}
              </section>
            )}
          </>
        )}
      </Loaded>
    </div>
  );
}
