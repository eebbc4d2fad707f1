import type { ScoreEvaluation } from "../../protocol";
import { share, tenths, text } from "../../text/studies";
import { Table } from "../../ui";

const SERIES = ["accuracy", "precision", "recall"] as const;
const HIGHEST = 6;

export function SweepChart({ report: { sweep, best } }: { report: ScoreEvaluation }) {
  const words = text.evaluation;
  const line = (series: (typeof SERIES)[number]) =>
    sweep.flatMap((at) => (at[series] === null ? [] : `${at.threshold},${1 - at[series]}`)).join(" ");
  return (
    <figure class="stack">
      <figcaption class="row spread">
        <h3>{words.sweep}</h3>
        <span class="row small">
          {[...SERIES, "best" as const].map((series) => (
            <span key={series} class="study-key">
              <svg viewBox="0 0 24 2" aria-hidden="true">
                <path class={series} d="M0 1h24" />
              </svg>
              {series === "best" ? words.best : text.scores[series]}
            </span>
          ))}
        </span>
      </figcaption>
      <div class="study-sweep small muted" aria-hidden="true">
        <div>
          {["100%", "50%", "0%"].map((tick) => (
            <span key={tick}>{tick}</span>
          ))}
        </div>
        <svg viewBox={`0 0 ${HIGHEST} 1`} preserveAspectRatio="none">
          <path class="grid" d={`M0 0h${HIGHEST}M0 .5h${HIGHEST}M0 1h${HIGHEST}`} />
          {best && <path class="best" d={`M${Math.min(best.threshold, HIGHEST)} 0v1`} />}
          {SERIES.map((series) => (
            <polyline key={series} class={series} points={line(series)} />
          ))}
        </svg>
        <div>
          {Array.from({ length: HIGHEST + 1 }, (_, tick) => (
            <span key={tick}>{tick}</span>
          ))}
        </div>
      </div>
      <details>
        <summary class="small muted">{words.table}</summary>
        <Table label={words.sweep} columns={[words.threshold, ...SERIES.map((series) => text.scores[series])]}>
          {sweep.map((at) => (
            <tr key={at.threshold}>
              <th scope="row">{tenths(at.threshold)}</th>
              {SERIES.map((series) => (
                <td key={series}>{share(at[series])}</td>
              ))}
            </tr>
          ))}
        </Table>
      </details>
    </figure>
  );
}
