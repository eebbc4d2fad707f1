import { EyeOff } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { FEWEST_PRESENTED, presenting, togglePresenting } from "../net/presenting";
import { text } from "../text/staff";
import { Button, Notice } from "../ui";

/** Holds anything that names a student. While presenting, it is not in the page at all. */
export function Private({ children }: { children: ComponentChildren }) {
  if (!presenting.value) return <>{children}</>;
  return (
    <Notice tone="good" icon={EyeOff} title={text.presenting.title}>
      {text.presenting.body} {text.presenting.tooFew(FEWEST_PRESENTED)}
      <div>
        <Button onClick={togglePresenting}>{text.presenting.stop}</Button>
      </div>
    </Notice>
  );
}
