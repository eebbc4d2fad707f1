import type { StudentReport } from "../../protocol";
import { MEASURES } from "../../readings/describe";
import { timeSpent } from "../../readings/parts";
import { SavedFlags } from "../../readings/SavedFlags";
import { common } from "../../text/common";
import { duration } from "../../text/format";
import { lessonText } from "../../text/lesson";
import { text } from "../../text/staff";
import { Badge } from "../../ui/Badge";
import { Table } from "../../ui/Table";
import { useSession } from "../session";

/** By name, and by nothing else: the report is no ranking. */
export function ReportStudents({ students }: { students: StudentReport[] }) {
  const words = lessonText.report;
  const measure = MEASURES[useSession().school.mode];
  const parts = students[0] ? timeSpent(students[0].figures).map((part) => part.label) : [];
  return (
    <Table label={text.classes.roster} columns={[words.student, measure.name, ...parts, words.flags]}>
      {students.map(({ id, name, simulated, figures, flags }) => (
        <tr key={id}>
          <th scope="row">
            <bdi>{name}</bdi> {simulated && <Badge>{text.simulated}</Badge>}
          </th>
          <td>
            <strong>{measure.format(measure.of(figures))}</strong>
          </td>
          {timeSpent(figures).map(({ kind, seconds }) => (
            <td key={kind} class="muted">
              {seconds >= 1 ? duration(seconds * 1000) : common.none}
            </td>
          ))}
          <td>
            {flags.length > 0 ? (
              <details>
                <summary>{words.flagCount(flags.length)}</summary>
                <SavedFlags flags={flags} />
              </details>
            ) : (
              <span class="muted">{common.none}</span>
            )}
          </td>
        </tr>
      ))}
    </Table>
  );
}
