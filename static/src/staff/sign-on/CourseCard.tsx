import { api } from "../../net/api";
import { useResource } from "../../net/useResource";
import type { LinkedCourse } from "../../protocol";
import { dateTime } from "../../text/format";
import { text } from "../../text/signOnStaff";
import { Form } from "../../ui/Form";
import { Notice } from "../../ui/Notice";
import { Submit } from "../../ui/Submit";

/** Nothing, unless the class at `path` was made from a course. */
export function CourseCard({ path, onSynced }: { path: string; onSynced: () => void }) {
  const words = text.course;
  const { data: course, reload } = useResource<LinkedCourse | null>(`${path}/course`);
  if (!course) return null;

  async function sync() {
    await api("POST", `${path}/course/sync`);
    reload();
    onSynced();
  }

  return (
    <div class="card">
      <Form onSubmit={sync}>
        <div class="stack tight">
          <strong>{words.from(course.platform_name)}</strong>
          {course.synced_at && <p class="small muted">{words.synced(dateTime(course.synced_at))}</p>}
          {!course.offers_roster && <p class="small muted">{words.noRoster}</p>}
        </div>
        {course.sync_fault && <Notice tone="amber">{words.fault(course.sync_fault)}</Notice>}
        {course.offers_roster && <Submit look="quiet">{words.sync}</Submit>}
      </Form>
    </div>
  );
}
