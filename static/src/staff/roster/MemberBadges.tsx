import { BellOff, Check, Link, ShieldAlert } from "lucide-preact";
import type { ClassMember } from "../../protocol";
import { text } from "../../text/roster";
import { text as staff } from "../../text/staff";
import { Badge } from "../../ui";

interface Props {
  member: ClassMember;
  hasRoster: boolean;
  needsGuardian: boolean;
}

export function MemberBadges({ member, hasRoster, needsGuardian }: Props) {
  return (
    <div class="row badges">
      {member.joined_at ? (
        <Badge tone="good" icon={Check}>
          {text.joined}
        </Badge>
      ) : (
        <Badge>{text.notJoined}</Badge>
      )}
      {hasRoster && !member.on_roster && <Badge tone="amber">{text.unlisted}</Badge>}
      {needsGuardian && !member.guardian_consent_at && (
        <Badge tone="amber" icon={ShieldAlert}>
          {text.noConsent}
        </Badge>
      )}
      {member.exempt && <Badge icon={BellOff}>{text.exempt}</Badge>}
      {member.has_link && <Badge icon={Link}>{text.hasLink}</Badge>}
      {member.simulated && <Badge>{staff.simulated}</Badge>}
    </div>
  );
}
