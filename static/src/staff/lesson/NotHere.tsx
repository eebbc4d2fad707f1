import { useComputed } from "@preact/signals";
import { useResource } from "../../net/useResource";
import type { ClassId } from "../../protocol";
import { lessonText } from "../../text/lesson";
import type { Board } from "./board";

const OPEN_UP_TO = 40;
const REREAD_MS = 20_000;

/** Those on the roster who have not joined. Without a roster, those who came to earlier lessons. */
export function NotHere({ board, classId }: { board: Board; classId: ClassId }) {
  const version = useComputed(() => Math.floor(board.nowMs.value / REREAD_MS)).value;
  const members = useResource("/classes/{id}/roster", { id: classId, version }).data ?? [];
  const here = new Set(board.students.value.map((student) => student.id));
  const listed = members.filter((member) => member.on_roster);
  const missing = (listed.length > 0 ? listed : members).filter((member) => !here.has(member.id));
  if (missing.length === 0) return null;
  return (
    <details class="not-here" open={members.length <= OPEN_UP_TO}>
      <summary>{lessonText.absent.title(missing.length)}</summary>
      <ul class="row">
        {missing.map(({ id, name }) => (
          <li key={id} class="small muted truncate">
            <bdi>{name}</bdi>
          </li>
        ))}
      </ul>
    </details>
  );
}
