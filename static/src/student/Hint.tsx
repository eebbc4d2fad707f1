import { type ReadonlySignal, useComputed } from "@preact/signals";
import { Lightbulb } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import type { Status } from "../protocol";
import { text } from "../text/student";
import { Notice } from "../ui";

/** A hint waits this long, so that the camera's first second or a reach for a book brings none. */
const SETTLE_MS = 2500;

interface Props {
  status: ReadonlySignal<Status | undefined>;
  refusal: ReadonlySignal<string | undefined>;
}

function reasonFor({ attention, unusable, flags }: Status) {
  // Before a plain wall, a laptop that was moved looks just like a student who turned away.
  if (flags.some(({ cause }) => cause === "looking_away")) return "looking_away";
  return attention === "absent" ? attention : unusable;
}

export function Hint({ status, refusal }: Props) {
  const reason = useComputed(() => status.value && reasonFor(status.value)).value;
  const [settled, setSettled] = useState<typeof reason>();
  useEffect(() => {
    const timer = setTimeout(() => setSettled(reason), reason ? SETTLE_MS : 0);
    return () => clearTimeout(timer);
  }, [reason]);

  if (refusal.value)
    return (
      <Notice tone="amber" title={text.lesson.refused}>
        {refusal.value}
      </Notice>
    );
  if (!settled) return null;
  return (
    <Notice icon={Lightbulb} title={text.lesson.hint}>
      {text.hints[settled]}
    </Notice>
  );
}
