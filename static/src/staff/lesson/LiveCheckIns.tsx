import { presenting } from "../../net/presenting";
import { duration } from "../../text/format";
import { lessonText } from "../../text/lesson";
import type { Board } from "./board";
import { CheckInTotals } from "./CheckInTotals";

export function LiveCheckIns({ board }: { board: Board }) {
  const words = lessonText.checkIns;
  const totals = board.checkIns.value;
  const asked = totals?.asked_ms ?? null;
  // The row is always there, so that a first answer moves no tile.
  return (
    <div class="row live-check-ins small">
      <strong>{words.title}</strong>
      <span>{words.answers(totals?.answered ?? 0)}</span>
      {totals && <CheckInTotals totals={totals} live={!presenting.value} />}
      {asked !== null && <span class="muted">{words.asked(duration(board.nowMs.value - asked))}</span>}
    </div>
  );
}
