import type { NudgeOutcomes } from "../../protocol";
import { text } from "../../text/problems";
import { Answer } from "./Answer";
import { OutcomeBar } from "./OutcomeBar";
import { total } from "./outcomes";

export function NudgeAnswer({ nudges }: { nudges: NudgeOutcomes }) {
  const words = text.nudges;
  const { interval } = nudges;
  return (
    <Answer title={words.title}>
      {(["nudged", "held_back"] as const).map((arm) => (
        <div key={arm} class="stack tight">
          <p>
            <strong>{words.arms[arm]}</strong>{" "}
            <span class="small muted">{words.solved(nudges[arm].solved, total(nudges[arm].outcomes))}</span>
          </p>
          <OutcomeBar counts={nudges[arm].outcomes} />
        </div>
      ))}
      <p class="small muted">
        {interval ? words.interval(...interval) : words.tooFew}{" "}
        {interval && interval[0] <= 0 && interval[1] >= 0 && words.unclear}
      </p>
    </Answer>
  );
}
