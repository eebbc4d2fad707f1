import { stored } from "../net/stored";
import type { Identity, Invitation, LessonId } from "../protocol";
import type { Terms } from "./terms";

/** What the student decided about the camera, with the terms that they were shown. It holds for that one lesson. */
export interface Choice extends Terms {
  lesson: LessonId;
  camera: boolean;
  /** Of the school's own words. */
  version?: number;
}

/** What the browser keeps for one class. */
function newMemory(code: string) {
  const kept = {
    identity: stored<Identity>("localStorage", `identity.${code}`),
    ticket: stored<string>("localStorage", `ticket.${code}`),
    // Kept by the tab alone: a reload carries on, and a new tab waits for a click.
    choice: stored<Choice>("sessionStorage", `choice.${code}`),
  };
  return { ...kept, forget: () => Object.values(kept).forEach((value) => value.write(undefined)) };
}

export type Memory = ReturnType<typeof newMemory>;

// Where storage is blocked, a value lives only in its `Memory`.
const memories = new Map<string, Memory>();

function memoryFor(code: string): Memory {
  const memory = memories.get(code) ?? newMemory(code);
  memories.set(code, memory);
  return memory;
}

const successorOf = (code: string) => stored<string>("localStorage", `renewed.${code}`);

/** The class's memory, with the student whom the browser kept under one of its former codes. */
export function adoptFormerMemory({ code, former_codes }: Invitation): Memory {
  const memory = memoryFor(code);
  for (const former of former_codes) {
    const identity = memoryFor(former).identity.read();
    if (identity && !memory.identity.read()) memory.identity.write(identity);
    if (identity ?? successorOf(former).read()) successorOf(former).write(code);
    memoryFor(former).forget();
  }
  return memory;
}

/** So that a bookmark of an old link still works for the student who used it. */
export const secretUnder = (code: string) => memoryFor(successorOf(code).read() ?? code).identity.read()?.secret;
