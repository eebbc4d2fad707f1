import { duration } from "../../text/format";
import { lessonText } from "../../text/lesson";
import { mayShow } from "../presenting";
import type { Board } from "./board";
import { answersIn, CheckInTotals } from "./CheckInTotals";

export function LiveCheckIns({ board }: { board: Board }) {
  const words = lessonText.checkIns;
  const totals = board.pulse.value?.check_ins;
  const answers = totals ? answersIn(totals) : 0;
  const asked = totals?.asked_ms ?? null;
  // The row is always there, so that a first answer moves no tile.
  return (
    <div class="row live-check-ins small">
      <strong>{words.title}</strong>
      {totals && answers > 0 && mayShow(answers) && <CheckInTotals totals={totals} />}
      <span class="muted">
        {words.answers(answers)} {asked !== null && `· ${words.asked(duration(board.nowMs.value - asked))}`}
      </span>
    </div>
  );
}
