import type { ComponentChildren } from "preact";
import type { SavedFlag } from "../protocol";
import { common } from "../text/common";
import { clock, duration } from "../text/format";
import { describeFlag } from "./describe";

interface Props {
  flags: SavedFlag[];
  action?: (flag: SavedFlag) => ComponentChildren;
}

export function SavedFlags({ flags, action }: Props) {
  return (
    <ul class="saved-flags small">
      {flags.map((flag, index) => {
        const { label, icon: Icon, tone } = describeFlag(flag);
        const lasted = flag.cleared_ms === null ? undefined : duration(flag.cleared_ms - flag.raised_ms);
        return (
          <li key={index} data-tone={tone}>
            <Icon /> {common.flagAt(label, clock(flag.raised_ms), lasted)} {flag.interrupted && common.interrupted}{" "}
            {flag.wrong && common.markedWrong} {action?.(flag)}
          </li>
        );
      })}
    </ul>
  );
}
