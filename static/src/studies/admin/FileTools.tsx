import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { api } from "../../net/api";
import type { FittedWeights, RaterAgreement, ScoreEvaluation, StudyClass } from "../../protocol";
import { text } from "../../text/studies";
import { Choices } from "../../ui/Choices";
import { Field } from "../../ui/Field";
import { Form } from "../../ui/Form";
import { Select } from "../../ui/Select";
import { Submit } from "../../ui/Submit";
import { AgreementReport } from "../report/AgreementReport";
import { EvaluationReport } from "../report/EvaluationReport";
import { WeightsReport } from "../report/WeightsReport";

const words = text.tools;
type Tool = keyof typeof words.kinds;

export function FileTools({ classes, onApplied }: { classes: StudyClass[]; onApplied: () => void }) {
  const [tool, setTool] = useState<Tool>("evaluate");
  const [file, setFile] = useState<File>();
  const [report, setReport] = useState<ComponentChildren>();

  async function run(value: (name: string) => string) {
    const given = ["threshold", "level", "labels", "question"].filter(value).map((name) => [name, value(name)]);
    const send = <T,>() => api<T>("POST", `/study-tools/${tool}?${new URLSearchParams(given).toString()}`, file);
    setReport(undefined);
    if (tool === "evaluate") setReport(<EvaluationReport report={await send<ScoreEvaluation>()} />);
    else if (tool === "agreement")
      setReport(<AgreementReport title={text.agreement.alpha} report={await send<RaterAgreement>()} />);
    else setReport(<WeightsReport report={await send<FittedWeights>()} classes={classes} onApplied={onApplied} />);
  }

  return (
    <>
      <section class="card stack">
        <div class="stack tight">
          <h2>{words.title}</h2>
          <p class="small muted">{words.lead}</p>
        </div>
        <Form onSubmit={run}>
          <Choices legend={words.tool} name="tool" options={words.kinds} value={tool} onChange={setTool} />
          <Field
            name="file"
            type="file"
            label={words.file}
            onChange={(event) => setFile(event.currentTarget.files?.[0])}
          />
          <div class="study-fields">
            {tool === "evaluate" && (
              <Field name="threshold" type="number" label={words.threshold} min={0} step="any" defaultValue="3" />
            )}
            {tool === "agreement" && (
              <>
                <Select
                  name="level"
                  label={text.level}
                  options={Object.entries(text.levels).map(([id, name]) => ({ id, name }))}
                />
                <Field name="labels" label={words.order} required={false} />
                <Field name="question" label={words.question} required={false} />
              </>
            )}
          </div>
          <div>
            <Submit>{words.run}</Submit>
          </div>
        </Form>
      </section>
      <div aria-live="polite">{report}</div>
    </>
  );
}
