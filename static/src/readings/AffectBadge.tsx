import type { Status } from "../protocol";
import { affect } from "../text/study-consent";
import { Badge } from "../ui";

/** The estimate of a model that the school fitted and adopted. It is never a flag, and a flag takes its place. */
export function AffectBadge({ status }: { status: Pick<Status, "affect" | "flags"> }) {
  return status.affect && status.flags.length === 0 ? <Badge>{affect[status.affect]}</Badge> : null;
}
