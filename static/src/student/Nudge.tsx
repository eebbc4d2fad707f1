import type { Signal } from "@preact/signals";
import type { ToStudent } from "../protocol";
import { text } from "../text/student";
import { Button } from "../ui";
import { Owl } from "./Owl";

/** It stays until it is put away, since the page may be behind the call when it comes. */
export function Nudge({ nudge }: { nudge: Signal<Extract<ToStudent, { type: "nudge" }> | undefined> }) {
  const words = text.nudge;
  if (!nudge.value) return null;
  const { kind, text: own } = nudge.value;
  return (
    <section class="nudge" data-kind={kind} role="alert">
      {kind === "circle" && <span class="focus-circle" />}
      {kind === "character" && <Owl />}
      <p class="said">
        <bdi>{own ?? words[kind]}</bdi>
      </p>
      <p class="small muted">{own === null ? words.private : words.fromTeacher}</p>
      <Button look="primary" onClick={() => (nudge.value = undefined)}>
        {words.done}
      </Button>
    </section>
  );
}
