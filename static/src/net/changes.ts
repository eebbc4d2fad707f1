import { type Signal, signal } from "@preact/signals";
import type { Topic } from "../protocol";
import { keysOf } from "../ui";

/** For each topic, a number that rises whenever it is worth reading again. */
export type Changes = Record<Topic, Signal<number>>;

export const newChanges = (): Changes => ({
  markers: signal(0),
  problems: signal(0),
  questions: signal(0),
  study: signal(0),
});

/** Without `topics`, all of them: a page that has just connected may have missed any. */
export function noteChanges(changes: Changes, topics = keysOf(changes)) {
  for (const topic of topics) changes[topic].value = changes[topic].peek() + 1;
}
