import { stored } from "../net/stored";
import type { Identity, LessonId, Mode } from "../protocol";

/** What the student decided about the camera. It holds for that one lesson. */
export interface Choice {
  lesson: LessonId;
  camera: boolean;
  /** What the consent text described at the time. */
  mode: Mode;
}

/** What the browser keeps for one class. */
export function memoryFor(code: string) {
  const kept = {
    identity: stored<Identity>("localStorage", `identity.${code}`),
    ticket: stored<string>("localStorage", `ticket.${code}`),
    // Kept by the tab alone: a reload carries on, and a new tab waits for a click.
    choice: stored<Choice>("sessionStorage", `choice.${code}`),
  };
  return { ...kept, forget: () => Object.values(kept).forEach((value) => value.write(undefined)) };
}

export type Memory = ReturnType<typeof memoryFor>;
