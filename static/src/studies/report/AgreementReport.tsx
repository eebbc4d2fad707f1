import type { RaterAgreement } from "../../protocol";
import { tenths, text, thousandths } from "../../text/studies";
import { Badge, Notice } from "../../ui";
import { Bars } from "./Bars";
import { Matrix } from "./Matrix";
import { Stats } from "./Stats";

interface Props {
  title: string;
  report: RaterAgreement;
  cannotTell?: number;
}

export function AgreementReport({ title, report, cannotTell }: Props) {
  const [words, { alpha, low, high, by_label: labels }] = [text.agreement, report];
  const range = low === null ? undefined : words.interval(text.interval(thousandths(low), thousandths(high)));
  const figures: [string, string | number, string?][] = [
    [words.alpha, thousandths(alpha), range],
    [words.raters, report.raters],
    [words.items, report.items],
    [words.ties, report.ties],
  ];
  if (cannotTell !== undefined) figures.push([words.cannotTell, cannotTell]);
  return (
    <section class="card stack" aria-label={title}>
      <div class="row spread">
        <h2>{title}</h2>
        <Badge tone={alpha >= 0.8 ? "good" : "amber"}>{words.verdict(alpha)}</Badge>
      </div>
      {report.notes.map((note) => (
        <Notice key={note}>{note}</Notice>
      ))}
      <Stats figures={figures} />
      <Bars
        most={1}
        bars={[
          {
            name: "α",
            value: alpha,
            low: Math.max(0, low ?? alpha),
            high: high ?? alpha,
            shown: text.levels[report.level],
          },
        ]}
      />
      {labels.length > 0 && (
        <Matrix
          label={`${title}: ${words.matrix}`}
          columns={[words.matrix, ...labels.map(({ label }) => label), words.consensus]}
          rows={labels.map((row) => ({ name: row.label, counts: row.confusion, more: [String(row.consensus)] }))}
          format={tenths}
        />
      )}
    </section>
  );
}
