import { signal } from "@preact/signals";
import type { Calibration } from "../protocol";

/** Time to move the eyes from the button to the lesson. */
const LEAD_MS = 1200;
const MEASURING_TIMEOUT_MS = 12_000;
const DONE_SHOWN_MS = 6000;

export interface Step {
  screen: Calibration;
  phase: "ready" | "measuring" | "failed" | "done";
  cameraMoved?: boolean;
}

/** The "look at where the lesson is" step. */
export class Calibrator {
  readonly step = signal<Step>();
  #timer?: number;
  #asked = false;

  constructor(private readonly ask: (screen: Calibration) => void) {}

  open(screen: Calibration, cameraMoved = false) {
    this.#enter({ screen, phase: "ready", cameraMoved });
  }

  close() {
    this.#enter(undefined);
  }

  measure(screen: Calibration) {
    this.#enter({ screen, phase: "measuring" });
    this.#timer = setTimeout(() => {
      this.#asked = true;
      this.ask(screen);
      this.#timer = setTimeout(() => this.#enter({ screen, phase: "failed" }), MEASURING_TIMEOUT_MS);
    }, LEAD_MS);
  }

  /** The server also measures unasked, from the first steady frames. That does not finish the step. */
  measured() {
    const step = this.step.peek();
    if (!step || !this.#asked) return;
    this.#enter({ ...step, phase: "done" });
    this.#timer = setTimeout(() => this.close(), DONE_SHOWN_MS);
  }

  #enter(step: Step | undefined) {
    clearTimeout(this.#timer);
    this.#asked = false;
    this.step.value = step;
  }
}
