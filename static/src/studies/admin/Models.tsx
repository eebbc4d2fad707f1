import { useContext } from "preact/hooks";
import { api } from "../../net/api";
import type { StudyDetail, StudyModelKind } from "../../protocol";
import { text } from "../../text/studies";
import { Form, FormState, keysOf, Submit } from "../../ui";
import { ModelResult } from "./ModelResult";

const words = text.models;

function FitButton() {
  return <Submit look={undefined}>{useContext(FormState).busy ? words.fitting : words.fit}</Submit>;
}

export function Models({ detail: { study, models }, onChange }: { detail: StudyDetail; onChange: () => void }) {
  const possible = (kind: StudyModelKind) => kind === "check_ins" || study.schemes.some(({ key }) => key === kind);
  const kinds = keysOf(words.kinds).filter(possible);
  return (
    <>
      <p class="muted">{words.lead}</p>
      {kinds.map((kind) => (
        <section key={kind} class="card stack" aria-label={words.kinds[kind].title}>
          <Form onSubmit={() => api("POST", "/studies/{id}/models", { id: study.id, body: { kind } }).then(onChange)}>
            <div class="row spread">
              <div class="stack tight">
                <h2>{words.kinds[kind].title}</h2>
                <p class="small muted">{words.kinds[kind].body}</p>
              </div>
              <FitButton />
            </div>
          </Form>
          {models.map(
            (model) => model.kind === kind && <ModelResult key={model.id} model={model} onChange={onChange} />,
          )}
        </section>
      ))}
    </>
  );
}
