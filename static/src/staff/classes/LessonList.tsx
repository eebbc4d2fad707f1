import { CalendarClock, Radio } from "lucide-preact";
import { useState } from "preact/hooks";
import { api } from "../../net/api";
import { gateReply } from "../../net/presenting";
import { useResource } from "../../net/useResource";
import type { ClassId, Lesson } from "../../protocol";
import { MEASURES } from "../../readings/describe";
import { dateTime, duration } from "../../text/format";
import { text } from "../../text/staff";
import { ActionButton, Badge, Empty, Loaded, Table } from "../../ui";
import { useSession } from "../session";

const PAGE_LENGTH = 50;

export function LessonList({ classId: id }: { classId: ClassId }) {
  const words = text.classes;
  const measure = MEASURES[useSession().school.mode];
  const newest = useResource("/classes/{id}/lessons", { id });
  const [older, setOlder] = useState<Lesson[][]>([]);
  const lastPage = older.at(-1) ?? newest.data;
  const oldest = lastPage?.[PAGE_LENGTH - 1];

  async function loadBefore({ started_at }: Lesson) {
    setOlder([...older, await api("GET", "/classes/{id}/lessons", { id, query: { before: started_at } })]);
  }

  return (
    <Loaded from={newest} empty={<Empty icon={CalendarClock} title={words.noLesson} body={words.lessonsEmptyBody} />}>
      {(first) => (
        <>
          <Table label={words.lessons} columns={[words.lesson, words.length, measure.name, words.covers]}>
            {first
              .concat(gateReply("/classes/{id}/lessons", older.flat()))
              .map(({ id, title, started_at, ended_at, figures, covered, students }) => (
                <tr key={id}>
                  <th scope="row">
                    <a href={`/lessons/${id}`}>{title ?? dateTime(started_at)}</a>
                    {title && <p class="small muted">{dateTime(started_at)}</p>}
                  </th>
                  <td>
                    {ended_at ? (
                      duration(Date.parse(ended_at) - Date.parse(started_at))
                    ) : (
                      <Badge tone="good" icon={Radio}>
                        {words.live}
                      </Badge>
                    )}
                  </td>
                  <td>{measure.format(measure.of(figures))}</td>
                  <td class="muted">{words.covered(covered, students)}</td>
                </tr>
              ))}
          </Table>
          {oldest && <ActionButton run={() => loadBefore(oldest)}>{words.older}</ActionButton>}
        </>
      )}
    </Loaded>
  );
}
