import type { UnitsByOutcome } from "../../protocol";
import { text } from "../../text/problems";
import { Table } from "../../ui";

const LONGEST_REM = 5;

/** Small bars in a table, all on one scale, so that it reads as a chart and as figures. */
export function UnitsChart({ chart: { units, outcomes } }: { chart: UnitsByOutcome }) {
  const words = text.models;
  const highest = Math.max(...outcomes.flatMap(({ means }) => means), Number.EPSILON);
  return (
    <section class="stack units" aria-labelledby="units">
      <div class="stack tight">
        <h2 id="units">{words.units}</h2>
        <p class="small muted">{words.unitsBody}</p>
      </div>
      <Table label={words.units} columns={[words.unit, ...outcomes.map(({ outcome }) => text.outcomes[outcome])]}>
        {units.map(({ unit, name }, place) => (
          <tr key={unit}>
            <th scope="row">
              {unit} <span class="small muted">{name}</span>
            </th>
            {outcomes.map(({ outcome, means }) => (
              <td key={outcome} class="small">
                {means[place]?.toFixed(2)}
                <span
                  class="bar"
                  data-outcome={outcome}
                  style={{ width: `${(LONGEST_REM * (means[place] ?? 0)) / highest}rem` }}
                />
              </td>
            ))}
          </tr>
        ))}
        <tr>
          <th scope="row">{text.title}</th>
          {outcomes.map(({ outcome, problems, students }) => (
            <td key={outcome} class="small muted">
              {problems} · {text.students(students)}
            </td>
          ))}
        </tr>
      </Table>
    </section>
  );
}
