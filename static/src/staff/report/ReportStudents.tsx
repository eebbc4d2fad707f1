import { useEffect, useState } from "preact/hooks";
import type { Report, StudentReport, Trends } from "../../protocol";
import { MEASURES } from "../../readings/describe";
import { timeSpent } from "../../readings/parts";
import { common } from "../../text/common";
import { duration } from "../../text/format";
import { lessonText } from "../../text/lesson";
import { text } from "../../text/staff";
import { Badge, InfoDialog, Table } from "../../ui";
import { Sparkline } from "../lesson/Sparkline";
import { StudentTimeline } from "../lesson/StudentTimeline";
import { useSession } from "../session";

/** More than a screenful. The rest follow once these are painted. */
const FIRST_ROWS = 30;

interface Props {
  report: Report;
  trends?: Trends;
  onChange: () => void;
}

/** By name, and by nothing else: the report is no ranking. */
export function ReportStudents({ report: { lesson, students, settings }, trends, onChange }: Props) {
  const words = lessonText.report;
  const measure = MEASURES[useSession().school.mode];
  const [opened, setOpened] = useState<StudentReport>();
  const [rows, setRows] = useState(FIRST_ROWS);
  useEffect(() => {
    const timer = setTimeout(() => setRows(Infinity));
    return () => clearTimeout(timer);
  }, []);
  const parts = students[0] ? timeSpent(students[0].figures).map((part) => part.label) : [];
  const slots = trends?.lessons.length ?? 0;
  const history = new Map(
    trends?.students.map(({ id, lessons }) => [id, lessons.map((level) => level && measure.of(level))]),
  );
  const threshold = settings[0] ? measure.threshold(settings[0].settings) : 0;
  const columns = [words.student, measure.name, ...parts, words.flags, ...(slots > 1 ? [words.trend] : [])];
  return (
    <>
      <Table label={text.classes.roster} columns={columns}>
        {students.slice(0, rows).map((student) => {
          const { id, name, simulated, figures } = student;
          const flags = student.flags.filter((flag) => !flag.wrong).length;
          return (
            <tr key={id}>
              <th scope="row">
                <button type="button" class="link name" aria-haspopup="dialog" onClick={() => setOpened(student)}>
                  <bdi>{name}</bdi>
                </button>{" "}
                {simulated && <Badge>{text.simulated}</Badge>}
              </th>
              <td>
                <strong>{measure.format(measure.of(figures))}</strong>
              </td>
              {timeSpent(figures).map(({ kind, seconds }) => (
                <td key={kind} class="muted">
                  {seconds >= 1 ? duration(seconds * 1000) : common.none}
                </td>
              ))}
              <td class={flags > 0 ? undefined : "muted"}>{flags > 0 ? words.flagCount(flags) : common.none}</td>
              {slots > 1 && (
                <td class="trend">
                  <Sparkline
                    values={{ value: history.get(id) ?? [] }}
                    slots={slots}
                    measure={measure}
                    threshold={threshold}
                  />
                </td>
              )}
            </tr>
          );
        })}
      </Table>
      {opened && (
        <InfoDialog title={opened.name} onClose={() => setOpened(undefined)}>
          <StudentTimeline lesson={lesson.id} student={opened.id} onJudged={onChange} />
        </InfoDialog>
      )}
    </>
  );
}
