import { Radio } from "lucide-preact";
import type { Class } from "../../protocol";
import { dateTime } from "../../text/format";
import { text } from "../../text/staff";
import { Badge } from "../../ui";
import { CopyButton } from "./CopyButton";
import { StartButton } from "./StartButton";

export function ClassCard({ group }: { group: Class }) {
  const words = text.classes;
  return (
    <li class="card class-card">
      <div class="stack tight">
        <div class="row spread">
          <h2>
            <a href={`/classes/${group.id}`}>{group.name}</a>
          </h2>
          {group.running_lesson && (
            <Badge tone="good" icon={Radio}>
              {words.live}
            </Badge>
          )}
        </div>
        <p class="small muted">
          {text.students(group.students)} ·{" "}
          {group.last_lesson_at ? words.lastLesson(dateTime(group.last_lesson_at)) : words.noLesson}
        </p>
      </div>
      <div class="row">
        <StartButton group={group} />
        <CopyButton label={text.invite.copyLink} value={group.join_url} />
      </div>
    </li>
  );
}
