import { Download } from "lucide-preact";
import { useState } from "preact/hooks";
import { api } from "../../net/api";
import { address } from "../../net/routes";
import type { LabelImport, Study } from "../../protocol";
import { text } from "../../text/studies";
import { Field, Form, keysOf, Notice, Select, Submit } from "../../ui";

export function Exchange({ study, onChange }: { study: Study; onChange: () => void }) {
  const words = text.data;
  const [done, setDone] = useState<LabelImport>();
  const questions = study.schemes.flatMap((scheme) => scheme.questions);

  async function send(value: (name: string) => string, file: Blob) {
    setDone(undefined);
    const query = { question: value("question") };
    setDone(await api("POST", "/studies/{id}/labels", { id: study.id, query, body: file }));
    onChange();
  }

  return (
    <>
      <section class="card stack">
        <h2>{words.export}</h2>
        <p class="muted">{words.exportHelp}</p>
        <div class="row">
          {keysOf(words.files).map((name) => (
            <a key={name} class="button" href={address(`/studies/{id}/${name}`, { id: study.id })} download>
              <Download />
              {words.files[name]}
            </a>
          ))}
        </div>
      </section>
      <section class="card stack">
        <h2>{words.import}</h2>
        <Form onSubmit={send}>
          <Field name="file" type="file" label={text.tools.file} help={words.importHelp} />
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
