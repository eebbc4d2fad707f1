import { FEWEST_PRESENTED, presenting } from "../../net/presenting";
import type { CheckIns } from "../../protocol";
import { FEELING_ICONS, FEELINGS } from "../../readings/describe";
import { common } from "../../text/common";
import { lessonText } from "../../text/lesson";

/** The server gives no counts of fewer. */
const SMALLEST_GROUP = 3;

/** The three counts, or why there are none. */
export function CheckInTotals({ totals }: { totals: CheckIns }) {
  if (totals.answered === 0) return null;
  if (FEELINGS.every((feeling) => totals[feeling] === 0)) {
    return (
      <span class="muted">{lessonText.checkIns.tooFew(presenting.value ? FEWEST_PRESENTED : SMALLEST_GROUP)}</span>
    );
  }
  return (
    <ul class="legend check-ins">
      {FEELINGS.map((feeling) => {
        const Icon = FEELING_ICONS[feeling];
        return (
          <li key={feeling}>
            <Icon /> {common.feelings[feeling]} <strong>{totals[feeling]}</strong>
          </li>
        );
      })}
    </ul>
  );
}
