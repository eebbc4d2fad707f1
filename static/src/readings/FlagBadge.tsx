import type { RaisedFlag } from "../protocol";
import { common } from "../text/common";
import { Badge } from "../ui";
import { describeFlag } from "./describe";

export function FlagBadge({ flag }: { flag: RaisedFlag }) {
  const { label, icon, tone } = describeFlag(flag);
  return (
    <Badge tone={tone} icon={icon}>
      <span class="visually-hidden">{common.flagged} </span>
      {label}
    </Badge>
  );
}
