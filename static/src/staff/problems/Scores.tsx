import { Check, CircleCheck, X } from "lucide-preact";
import { useState } from "preact/hooks";
import type { ModelMeasures, OutcomeScore } from "../../protocol";
import { percent } from "../../text/format";
import { text } from "../../text/problems";
import { Badge, Button, Table } from "../../ui";
import { CalibrationPlot } from "./CalibrationPlot";

const words = text.models;
const fine = (value: number) => value.toFixed(3);
const MEASURES: ((measures: ModelMeasures) => string)[] = [
  (measures) => percent(measures.accuracy),
  (measures) => fine(measures.macro_f1),
  (measures) => fine(measures.calibration_error),
];
const LOOKS = {
  used: { tone: "good", icon: CircleCheck },
  wins: { tone: "plain", icon: Check },
  loses: { tone: "grey", icon: X },
} as const;

function ScoreRow({ row: { features, score, used } }: { row: OutcomeScore }) {
  const verdict = used ? "used" : score.wins ? "wins" : "loses";
  return (
    <tr>
      <th scope="row">{words.features[features]}</th>
      <td>{score.examples}</td>
      {MEASURES.map((format, place) => (
        <td key={place}>
          {format(score.model)}
          <p class="small muted">{words.base(format(score.reference))}</p>
        </td>
      ))}
      <td>
        {fine(score.gain)}
        <p class="small muted">{words.interval(fine(score.gain_low), fine(score.gain_high))}</p>
      </td>
      <td>
        <Badge {...LOOKS[verdict]}>{words.verdicts[verdict]}</Badge>
      </td>
    </tr>
  );
}

export function Scores({ scores }: { scores: OutcomeScore[] }) {
  const times = [...new Set(scores.map((score) => score.seconds))].sort((a, b) => a - b);
  const [chosen, setChosen] = useState(10);
  const seconds = times.includes(chosen) ? chosen : times[0];
  const rows = scores.filter((score) => score.seconds === seconds);
  const [best] = rows.toSorted((a, b) => Number(b.used) - Number(a.used) || b.score.gain - a.score.gain);
  return (
    <section class="stack" aria-labelledby="scores">
      <div class="row spread">
        <h2 id="scores">{words.scores}</h2>
        <div class="row" role="group" aria-label={words.seen}>
          {times.map((time) => (
            <Button key={time} aria-pressed={time === seconds} onClick={() => setChosen(time)}>
              {words.after(time)}
            </Button>
          ))}
        </div>
      </div>
      <Table label={words.scores} columns={words.columns}>
        {rows.map((row) => (
          <ScoreRow key={row.features} row={row} />
        ))}
      </Table>
      {best && (
        <CalibrationPlot title={words.calibration(words.features[best.features])} bins={best.score.calibration} />
      )}
    </section>
  );
}
