import { CalendarClock, Radio } from "lucide-preact";
import { useState } from "preact/hooks";
import { api } from "../../net/api";
import { useResource } from "../../net/useResource";
import type { Lesson } from "../../protocol";
import { MEASURES } from "../../readings/describe";
import { dateTime, duration } from "../../text/format";
import { text } from "../../text/staff";
import { Badge } from "../../ui/Badge";
import { Empty } from "../../ui/Empty";
import { Form } from "../../ui/Form";
import { Loaded } from "../../ui/Loaded";
import { Submit } from "../../ui/Submit";
import { Table } from "../../ui/Table";
import { mayShow } from "../presenting";
import { useSession } from "../session";

const PAGE_LENGTH = 50;

export function LessonList({ path }: { path: string }) {
  const words = text.classes;
  const measure = MEASURES[useSession().school.mode];
  const newest = useResource<Lesson[]>(path);
  const [older, setOlder] = useState<Lesson[][]>([]);
  const lastPage = older.at(-1) ?? newest.data;
  const oldest = lastPage?.[PAGE_LENGTH - 1];

  async function loadBefore({ started_at }: Lesson) {
    setOlder([...older, await api<Lesson[]>("GET", `${path}?before=${encodeURIComponent(started_at)}`)]);
  }

  if (newest.data?.length === 0)
    return <Empty icon={CalendarClock} title={words.noLesson} body={words.lessonsEmptyBody} />;
  return (
    <Loaded from={newest}>
      {(first) => (
        <>
          <Table label={words.lessons} columns={[words.lesson, words.length, measure.name, words.covers]}>
            {first.concat(...older).map(({ id, title, started_at, ended_at, figures, covered, students }) => (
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
                <td>{measure.format(mayShow(covered) ? measure.of(figures) : null)}</td>
                <td class="muted">{words.covered(covered, students)}</td>
              </tr>
            ))}
          </Table>
          {oldest && (
            <Form onSubmit={() => loadBefore(oldest)}>
              <Submit look={undefined}>{words.older}</Submit>
            </Form>
          )}
        </>
      )}
    </Loaded>
  );
}
