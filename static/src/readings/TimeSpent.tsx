import type { Figures } from "../protocol";
import { percent } from "../text/format";
import { cameraSeconds, timeSpent } from "./parts";

export function TimeSpent({ figures }: { figures: Figures }) {
  const total = cameraSeconds(figures);
  const parts = timeSpent(figures).filter((part) => part.seconds > 0);
  return (
    <div class="time-spent">
      <div class="time-bar">
        {parts.map(({ kind, seconds }) => (
          <span key={kind} data-part={kind} style={{ flexGrow: (100 * seconds) / total }} />
        ))}
      </div>
      <ul class="legend">
        {parts.map(({ kind, label, seconds }) => (
          <li key={kind}>
            <span class="swatch" data-part={kind} /> {label} <strong>{percent(seconds / total)}</strong>
          </li>
        ))}
      </ul>
    </div>
  );
}
