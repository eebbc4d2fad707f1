import type { OutcomeCounts } from "../../protocol";
import { text } from "../../text/problems";
import { keysOf } from "../../ui";

/** From solved to unsolved. */
export const OUTCOMES = keysOf(text.outcomes);

export const total = (counts: OutcomeCounts) => OUTCOMES.reduce((sum, outcome) => sum + counts[outcome], 0);
