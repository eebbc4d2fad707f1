import type { StudentOutcomes } from "../../protocol";
import { common } from "../../text/common";
import { text } from "../../text/problems";
import { Table } from "../../ui";
import { total } from "./outcomes";

const COLUMNS = ["SKIP", "GUESS", "GIVEUP", "NOTR", "SHINT", "ATT", "SOF"] as const;

/** By name, and by nothing else: it is no ranking. */
export function HabitsTable({ students }: { students: StudentOutcomes[] }) {
  const columns = [text.student, text.title, ...COLUMNS.map((outcome) => text.outcomes[outcome])];
  return (
    <details class="fold">
      <summary>{text.habits.title}</summary>
      <Table label={text.habits.title} columns={columns}>
        {students.map(({ student, name, outcomes }) => (
          <tr key={student}>
            <th scope="row">
              <bdi>{name}</bdi>
            </th>
            <td>{total(outcomes)}</td>
            {COLUMNS.map((outcome) => (
              <td key={outcome} class="muted">
                {outcomes[outcome] > 0 ? text.habits.share(outcomes[outcome], total(outcomes)) : common.none}
              </td>
            ))}
          </tr>
        ))}
      </Table>
    </details>
  );
}
