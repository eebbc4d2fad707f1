import { FEWEST_PRESENTED, gate, presenting } from "../../net/presenting";
import type { ResolvedSettings, Status } from "../../protocol";
import { MEASURES } from "../../readings/describe";
import { lessonText } from "../../text/lesson";
import { keysOf } from "../../ui";
import type { Board } from "./board";

/** A point of the line older than this no longer says how the class is now. */
const FRESH_MS = 15_000;

/** The mean of the tiles' figures. Totals-only mode has none, so there it is the line's last point. */
function classFigure(board: Board, settings: ResolvedSettings, statuses: Status[]) {
  const measure = MEASURES[settings.mode];
  if (settings.totals_only) {
    const point = board.line.value.at(-1);
    const fresh = point && board.nowMs.value < point.at_ms + FRESH_MS;
    return fresh ? { mean: measure.of(point), covered: point.covered } : { mean: null, covered: 0 };
  }
  const values = statuses.flatMap((status) => (status.presence === "camera_on" ? (measure.of(status) ?? []) : []));
  const mean = values.length > 0 ? values.reduce((sum, value) => sum + value) / values.length : null;
  return { mean, covered: values.length };
}

export function ClassFigures({ board, settings }: { board: Board; settings: ResolvedSettings }) {
  const measure = MEASURES[settings.mode];
  const statuses = board.students.value.map((student) => student.tile.value.status);
  const { mean, covered } = classFigure(board, settings, statuses);
  const covers = gate(covered, lessonText.live.covers(covered, statuses.length));
  return (
    <div class="class-figures">
      <div>
        <h2 class="small muted">{measure.fullName}</h2>
        <p class="figure">{measure.format(gate(covered, mean))}</p>
        <p class="small muted">{covers ?? lessonText.live.coversFew(FEWEST_PRESENTED)}</p>
      </div>
      {!presenting.value && (
        <dl class="small">
          {keysOf(lessonText.live.presence).map((presence) => (
            <div key={presence}>
              <dt class="muted">{lessonText.live.presence[presence]}</dt>
              <dd>{statuses.filter((status) => status.presence === presence).length}</dd>
            </div>
          ))}
        </dl>
      )}
    </div>
  );
}
