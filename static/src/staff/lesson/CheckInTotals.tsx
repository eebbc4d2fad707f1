import type { CheckIns } from "../../protocol";
import { FEELING_ICONS, FEELINGS } from "../../readings/describe";
import { common } from "../../text/common";

export const answersIn = (totals: CheckIns) => FEELINGS.reduce((sum, feeling) => sum + totals[feeling], 0);

export function CheckInTotals({ totals }: { totals: CheckIns }) {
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
