import { Archive, Hand, ShieldCheck, UserRound } from "lucide-preact";
import type { Mode } from "../protocol";
import { text } from "../text/student";

export function Consent({ mode, retentionDays }: { mode: Mode; retentionDays: number }) {
  const { video, sees, kept, choice } = text.consent;
  const points = [
    { Icon: ShieldCheck, ...video },
    { Icon: UserRound, title: sees.title, body: sees[mode] },
    { Icon: Archive, title: kept.title, body: kept.body(retentionDays) },
    { Icon: Hand, ...choice },
  ];
  return (
    <ul class="consent">
      {points.map(({ Icon, title, body }) => (
        <li key={title}>
          <Icon />
          <div>
            <strong>{title}</strong>
            <p class="muted">{body}</p>
          </div>
        </li>
      ))}
    </ul>
  );
}
