import { signal } from "@preact/signals";
import type { Mode } from "../protocol";

/** What the consent text describes. */
export interface Terms {
  mode: Mode;
  totals_only?: boolean;
}

/** Of the school's own words, as last put before the student. */
export const shownVersion = signal<number>();

/** Agreeing to attention alone is not agreeing to expression, nor totals to being shown by name. */
export const covers = (agreed: Terms, now: Terms) =>
  (agreed.mode === now.mode || agreed.mode === "full") && (now.totals_only === true || !agreed.totals_only);
