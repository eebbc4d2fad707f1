import { Download } from "lucide-preact";
import { useState } from "preact/hooks";
import { api } from "../../net/api";
import type { LabelImport, Study } from "../../protocol";
import { text } from "../../text/studies";
import { Field } from "../../ui/Field";
import { Form } from "../../ui/Form";
import { Notice } from "../../ui/Notice";
import { Select } from "../../ui/Select";
import { Submit } from "../../ui/Submit";

export function Exchange({ study, onChange }: { study: Study; onChange: () => void }) {
  const words = text.data;
  const [file, setFile] = useState<File>();
  const [done, setDone] = useState<LabelImport>();
  const questions = study.schemes.flatMap((scheme) => scheme.questions);

  async function send(value: (name: string) => string) {
    setDone(undefined);
    setDone(await api<LabelImport>("POST", `/studies/${study.id}/labels?question=${value("question")}`, file));
    onChange();
  }

  return (
    <>
      <section class="card stack">
        <h2>{words.export}</h2>
        <p class="muted">{words.exportHelp}</p>
        <div class="row">
          {Object.entries(words.files).map(([name, label]) => (
            <a key={name} class="button" href={`/api/studies/${study.id}/${name}`} download>
              <Download />
              {label}
            </a>
          ))}
        </div>
      </section>
      <section class="card stack">
        <h2>{words.import}</h2>
        <Form onSubmit={send}>
          <Field
            name="file"
            type="file"
            label={text.tools.file}
            help={words.importHelp}
            onChange={(event) => setFile(event.currentTarget.files?.[0])}
          />
          <Select
            name="question"
            label={words.question}
            options={questions.map(({ key, title }) => ({ id: key, name: title }))}
          />
          <div>
            <Submit>{words.import}</Submit>
          </div>
        </Form>
        {done && <Notice tone="good">{words.imported(done.imported, done.skipped)}</Notice>}
      </section>
    </>
  );
}
