import type { Outcome, OutcomeCounts } from "../../protocol";
import { text } from "../../text/problems";

/** From solved to unsolved. */
export const OUTCOMES = Object.keys(text.outcomes) as Outcome[];

export const total = (counts: OutcomeCounts) => OUTCOMES.reduce((sum, outcome) => sum + counts[outcome], 0);
