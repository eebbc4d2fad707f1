import { useState } from "preact/hooks";
import { api } from "../../net/api";
import type { PracticeAnswers, PracticeResult, RaterPass } from "../../protocol";
import { text } from "../../text/studies";
import { Form, Heading, Notice, Submit } from "../../ui";

interface Props {
  pass: RaterPass;
  secret: string;
  onPassed: () => void;
}

export function Practice({ pass: { scheme, practice }, secret, onPassed }: Props) {
  const words = text.rater;
  const [failed, setFailed] = useState<PracticeResult>();

  async function check(value: (name: string) => string) {
    const answers: PracticeAnswers = { scheme: scheme.key, labels: practice.map((_, index) => value(`case${index}`)) };
    const result = await api("POST", "/rater/practice", { body: answers, secret });
    if (result.passed) onPassed();
    else setFailed(result);
  }

  return (
    <>
      <Heading title={`${words.practice}: ${scheme.title}`}>{words.practiceLead}</Heading>
      <div class="with-side">
        <Form onSubmit={check}>
          {practice.map((example, index) => (
            <div key={example} class="card">
              <fieldset class="row study-case">
                <legend>{example}</legend>
                {scheme.labels.map(({ key, title }) => (
                  <label key={key} class="choice">
                    <input type="radio" required name={`case${index}`} value={key} />
                    {title}
                  </label>
                ))}
                {failed?.right[index] === false && <p class="field-error">{words.wrong}</p>}
              </fieldset>
            </div>
          ))}
          {failed && <Notice tone="amber">{words.failed}</Notice>}
          <div>
            <Submit>{words.check}</Submit>
          </div>
        </Form>
        <section class="stack">
          <h2>{words.definitions}</h2>
          {scheme.labels.map(({ key, title, definition }) => (
            <div key={key}>
              <h3>{title}</h3>
              <p class="muted">{definition}</p>
            </div>
          ))}
        </section>
      </div>
    </>
  );
}
