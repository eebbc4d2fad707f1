import type { OutcomeCounts } from "../../protocol";
import { text } from "../../text/problems";
import { OUTCOMES } from "./outcomes";

export function OutcomeBar({ counts }: { counts: OutcomeCounts }) {
  const seen = OUTCOMES.filter((outcome) => counts[outcome] > 0);
  return (
    <div class="time-spent">
      <div class="time-bar">
        {seen.map((outcome) => (
          <span key={outcome} data-outcome={outcome} style={{ flexGrow: counts[outcome] }} />
        ))}
      </div>
      <ul class="legend">
        {seen.map((outcome) => (
          <li key={outcome}>
            <span class="swatch" data-outcome={outcome} /> {text.outcomes[outcome]} <strong>{counts[outcome]}</strong>
          </li>
        ))}
      </ul>
    </div>
  );
}
