import { Archive, Bell, Hand, MessageCircleHeart, Puzzle, ShieldCheck, UserRound } from "lucide-preact";
import { text } from "../text/student";
import type { Terms } from "./terms";

export function Consent({ terms: { mode, totals_only }, retentionDays }: { terms: Terms; retentionDays: number }) {
  const { video, sees, nudges, problems, kept, checkIns, choice } = text.consent;
  const totals = `${sees.totals_only} ${mode === "full" ? sees.totalsWithExpression : ""}`;
  const points = [
    { Icon: ShieldCheck, ...video },
    { Icon: UserRound, title: sees.title, body: totals_only ? totals : sees[mode] },
    { Icon: Bell, title: nudges.title, body: `${nudges.manual} ${totals_only ? "" : nudges.automatic}` },
    ...(totals_only ? [] : [{ Icon: Puzzle, title: problems.title, body: problems[mode] }]),
    {
      Icon: Archive,
      title: kept.title,
      body: `${(totals_only ? kept.totals : kept.body)(retentionDays)} ${kept.rest}`,
    },
    { Icon: MessageCircleHeart, ...checkIns },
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
