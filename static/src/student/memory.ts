import { stored } from "../net/stored";
import type { Identity, LessonId } from "../protocol";
import type { Terms } from "./terms";

/** What the student decided about the camera. It holds for that one lesson. */
export interface Choice extends Terms {
  lesson: LessonId;
  camera: boolean;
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
