import type { Mode, Presence } from "../../protocol";
import { MEASURES } from "../../readings/describe";
import { lessonText } from "../../text/lesson";
import { mayShow, presenting } from "../presenting";
import type { Board } from "./board";

export function ClassFigures({ board, mode }: { board: Board; mode: Mode }) {
  const measure = MEASURES[mode];
  const statuses = board.seats.value.map((seat) => seat.tile.value.status);
  const values = statuses.flatMap((status) => (status.presence === "camera_on" ? (measure.of(status) ?? []) : []));
  const mean = values.length > 0 ? values.reduce((sum, value) => sum + value) / values.length : null;
  return (
    <div class="class-figures">
      <div>
        <h2 class="small muted">{measure.fullName}</h2>
        <p class="figure">{measure.format(mayShow(values.length) ? mean : null)}</p>
        <p class="small muted">{lessonText.live.covers(values.length, statuses.length)}</p>
      </div>
      {!presenting.value && (
        <dl class="small">
          {(Object.keys(lessonText.live.presence) as Presence[]).map((presence) => (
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
