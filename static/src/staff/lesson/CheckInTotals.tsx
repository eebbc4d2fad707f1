import { answersCounted, FEWEST_PRESENTED, presenting } from "../../net/presenting";
import type { CheckIns } from "../../protocol";
import { FEELING_ICONS, FEELINGS } from "../../readings/describe";
import { common } from "../../text/common";
import { lessonText } from "../../text/lesson";

/** The server gives no counts of fewer. */
const SMALLEST_GROUP = 3;

/** The three counts, or why there are none. */
export function CheckInTotals({ totals, live }: { totals: CheckIns; live?: boolean }) {
  if (totals.answered === 0) return null;
  const [words, counted] = [lessonText.checkIns, answersCounted(totals)];
  if (counted === 0) {
    const least = presenting.value ? FEWEST_PRESENTED : SMALLEST_GROUP;
    return <span class="muted">{live && totals.answered >= least ? words.soon : words.tooFew(least)}</span>;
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
      {totals.answered > counted && <li class="muted">{words.keptBack(totals.answered - counted)}</li>}
    </ul>
  );
}
