import type { LabelComparison, LabelScores } from "../../protocol";
import { hundredths, share, text } from "../../text/studies";
import { Matrix } from "./Matrix";

const SCORES = ["precision", "recall", "f1"] as const;

export function ComparisonReport({ report: { kind, items, accuracy, overall, rows } }: { report: LabelComparison }) {
  const [words, title] = [text.comparison, text.comparison.kinds[kind]];
  const figures = (scores: LabelScores) => SCORES.map((name) => hundredths(scores[name]));
  return (
    <section class="card stack">
      <div class="stack tight">
        <h2>{title}</h2>
        <p class="small muted">{words.summary(items, share(accuracy))}</p>
      </div>
      <Matrix
        label={title}
        columns={[words.corner, ...rows.map(({ label }) => label), ...SCORES.map((name) => text.scores[name])]}
        rows={[
          ...rows.map(({ label, counts, scores }) => ({ name: label, counts, more: figures(scores) })),
          { name: words.overall, counts: [], more: figures(overall) },
        ]}
      />
    </section>
  );
}
