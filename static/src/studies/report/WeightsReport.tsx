import { useState } from "preact/hooks";
import { api } from "../../net/api";
import type { FittedWeights, NewWeights, NamedClass } from "../../protocol";
import { hundredths, text } from "../../text/studies";
import { FormButton, keysOf, Notice, Select } from "../../ui";
import { Bars } from "./Bars";

interface Props {
  report: FittedWeights;
  classes: NamedClass[];
  onApplied?: () => void;
}

export function WeightsReport({ report, classes, onApplied }: Props) {
  const words = text.weights;
  const [applied, setApplied] = useState<FittedWeights>();
  const bars = keysOf(words.emotions).map((emotion) => {
    const [value, low, high] = [report.weights[emotion], report.low?.[emotion], report.high?.[emotion]];
    const range =
      low === undefined || high === undefined ? "" : ` (${text.interval(hundredths(low), hundredths(high))})`;
    return { name: words.emotions[emotion], value, low, high, shown: hundredths(value) + range };
  });

  async function apply(value: (name: string) => string) {
    const change: NewWeights = { class_id: value("class") || undefined, weights: report.weights };
    await api("POST", "/study-weights", { body: change });
    setApplied(report);
    onApplied?.();
  }

  return (
    <section class="card stack" aria-label={words.title}>
      <div class="row spread">
        <h2>{words.title}</h2>
        <FormButton label={words.apply} action={words.applyAction} onSubmit={apply}>
          <p>{words.applyHelp}</p>
          <Select name="class" label={words.to} options={[...classes, { id: "", name: words.school }]} />
        </FormButton>
      </div>
      {applied === report && <Notice tone="good">{words.applied}</Notice>}
      <Bars bars={bars} most={5} />
      <p class="small muted">
        {[words.fit(report.rmse, report.cells, report.students), report.scale, ...report.notes].join(" ")}
      </p>
    </section>
  );
}
