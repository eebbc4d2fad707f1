import type { ScoreEvaluation } from "../../protocol";
import { share, text, thousandths } from "../../text/studies";
import { Notice } from "../../ui";
import { Matrix } from "./Matrix";
import { Stats } from "./Stats";
import { SweepChart } from "./SweepChart";

export function EvaluationReport({ report }: { report: ScoreEvaluation }) {
  const [words, { best }] = [text.evaluation, report];
  const counts = [
    [report.tp, report.fn],
    [report.fp, report.tn],
  ];
  return (
    <section class="card stack loose" aria-label={words.title}>
      <h2>{words.title}</h2>
      {report.notes.map((note) => (
        <Notice key={note}>{note}</Notice>
      ))}
      <Stats
        figures={[
          [text.scores.accuracy, share(report.accuracy), words.at(report.threshold)],
          [text.scores.precision, share(report.precision)],
          [text.scores.recall, share(report.recall)],
          [words.geometricMean, thousandths(report.geometric_mean)],
          [words.best, thousandths(best?.threshold ?? null), best ? words.bestNote(share(best.accuracy)) : undefined],
        ]}
      />
      <Matrix
        label={words.matrix}
        columns={[words.corner, ...words.columns]}
        rows={words.labels.map((name, index) => ({ name, counts: counts[index] ?? [] }))}
      />
      <SweepChart report={report} />
    </section>
  );
}
