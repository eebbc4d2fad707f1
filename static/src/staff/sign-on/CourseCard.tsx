import { api } from "../../net/api";
import { useResource } from "../../net/useResource";
import type { ClassId } from "../../protocol";
import { dateTime } from "../../text/format";
import { text } from "../../text/signOnStaff";
import { Form, Notice, Submit } from "../../ui";

/** Nothing, unless the class was made from a course. */
export function CourseCard({ classId: id, onSynced }: { classId: ClassId; onSynced: () => void }) {
  const words = text.course;
  const { data: course, reload } = useResource("/classes/{id}/course", { id });
  if (!course) return null;

  async function sync() {
    await api("POST", "/classes/{id}/course/sync", { id });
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
