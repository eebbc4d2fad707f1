import { api } from "../../net/api";
import type { ModelMeasures, StudyModel } from "../../protocol";
import { dateTime } from "../../text/format";
import { hundredths, share, text, thousandths } from "../../text/studies";
import { Badge, Form, Submit } from "../../ui";
import { Bars } from "../report/Bars";
import { Matrix } from "../report/Matrix";

const words = text.models;

const row = (name: string, { accuracy, macro_f1, log_loss, calibration_error }: ModelMeasures) => ({
  name,
  counts: [],
  more: [share(accuracy), hundredths(macro_f1), thousandths(log_loss), thousandths(calibration_error)],
});

export function ModelResult({ model, onChange }: { model: StudyModel; onChange: () => void }) {
  const { id, kind, result, adopted } = model;
  const basis = result.type === "classifier" ? result.score : result.fits[0]?.score;
  const fitted = basis && words.basis(dateTime(model.fitted_at), basis.examples, basis.students);
  if (result.type === "regression") {
    const units = [...result.units].sort((a, b) => b.importance - a.importance);
    return (
      <>
        <p class="small muted">{fitted}</p>
        <Matrix
          label={words.kinds[kind].title}
          columns={words.regressionColumns}
          rows={result.fits.map(({ features, score: { examples, mae, base_mae, r2 } }) => ({
            name: words.features[features],
            counts: [],
            more: [String(examples), ...[mae, base_mae, r2].map(hundredths)],
          }))}
        />
        <h3>{words.importance}</h3>
        <Bars
          most={units[0]?.importance || 1}
          bars={units.map(({ code, name, importance: value }) => ({
            name: `${code} ${name}`,
            value,
            shown: share(value),
          }))}
        />
      </>
    );
  }
  const { score } = result;
  const range = text.interval(thousandths(score.gain_low), thousandths(score.gain_high));
  return (
    <Form onSubmit={() => api(adopted ? "DELETE" : "PUT", "/study-models/{id}/adoption", { id }).then(onChange)}>
      <Matrix
        label={fitted ?? ""}
        columns={words.columns}
        rows={[
          row(words.rows.model, score.model),
          row(kind === "attention" ? words.rows.builtIn : words.rows.base, score.reference),
        ]}
      />
      <p class="small muted">{`${fitted ?? ""}. ${words.gain(thousandths(score.gain), range)}`}</p>
      <div class="row spread">
        <Badge tone={score.wins ? "good" : "plain"}>
          {adopted ? words.inUse : score.wins ? words.wins : words.loses}
        </Badge>
        {score.wins && <Submit look={adopted ? undefined : "primary"}>{adopted ? words.retire : words.adopt}</Submit>}
      </div>
    </Form>
  );
}
