import { Ban } from "lucide-preact";
import type { AuditEntry } from "../../protocol";
import { text } from "../../text/admin";
import { auditLabels } from "../../text/audit";
import { dateTime } from "../../text/format";
import { Badge } from "../../ui";

export function AuditRow({ entry }: { entry: AuditEntry }) {
  const words = text.audit;
  const request = `${entry.method} ${entry.route}`;
  const notes = [entry.detail, entry.times > 1 && words.times(entry.times)].filter(Boolean);
  return (
    <tr>
      <td class="small muted">{dateTime(entry.at)}</td>
      <td class="wrapping">
        <bdi>{entry.actor === "staff" ? entry.actor_name : words.actors[entry.actor]}</bdi>
        {entry.token_name && <p class="small muted">{words.byToken(entry.token_name)}</p>}
      </td>
      <th scope="row">
        {auditLabels[request] ?? <code>{request}</code>}{" "}
        {entry.status >= 400 && (
          <Badge tone="red" icon={Ban}>
            {entry.status >= 500 ? words.failed : words.refused}
          </Badge>
        )}
        <p class="small muted">{notes.join(" · ")}</p>
      </th>
      <td class="wrapping">
        {entry.student_name && <bdi>{entry.student_name}</bdi>}
        <p class={entry.student_name ? "small muted" : undefined}>{entry.class_name}</p>
      </td>
    </tr>
  );
}
