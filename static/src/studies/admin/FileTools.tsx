import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { api } from "../../net/api";
import type { NamedClass } from "../../protocol";
import { text } from "../../text/studies";
import { Choices, Field, Form, keysOf, Select, Submit } from "../../ui";
import { AgreementReport } from "../report/AgreementReport";
import { EvaluationReport } from "../report/EvaluationReport";
import { WeightsReport } from "../report/WeightsReport";

const words = text.tools;
type Tool = keyof typeof words.kinds;

export function FileTools({ classes, onApplied }: { classes: NamedClass[]; onApplied: () => void }) {
  const [tool, setTool] = useState<Tool>("evaluate");
  const [report, setReport] = useState<ComponentChildren>();

  async function run(value: (name: string) => string, file: Blob) {
    setReport(undefined);
    if (tool === "evaluate") {
      const query = { threshold: Number(value("threshold")) };
      setReport(<EvaluationReport report={await api("POST", "/study-tools/evaluate", { query, body: file })} />);
    } else if (tool === "agreement") {
      const level = keysOf(text.levels).find((level) => level === value("level"));
      const query = { level, labels: value("labels") || undefined, question: value("question") || undefined };
      const report = await api("POST", "/study-tools/agreement", { query, body: file });
      setReport(<AgreementReport title={text.agreement.alpha} report={report} />);
    } else {
      const report = await api("POST", "/study-tools/weights", { body: file });
      setReport(<WeightsReport report={report} classes={classes} onApplied={onApplied} />);
    }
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
          <Field name="file" type="file" label={words.file} />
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
