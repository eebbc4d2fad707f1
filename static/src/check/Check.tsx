import { CircleAlert, CircleCheck, CircleDashed } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { text } from "../text/check";
import { Badge } from "../ui";
import type { Finding } from "./socket";

const LOOKS = {
  waiting: { tone: "grey", icon: CircleDashed },
  running: { tone: "grey", icon: CircleDashed },
  passed: { tone: "good", icon: CircleCheck },
  failed: { tone: "amber", icon: CircleAlert },
} as const;

interface Props {
  title: string;
  finding: Finding;
  children?: ComponentChildren;
}

export function Check({ title, finding, children }: Props) {
  return (
    <section class="stack" aria-label={title}>
      <div class="stack tight" role="status">
        <div class="row spread">
          <h2>{title}</h2>
          <Badge {...LOOKS[finding.state]}>{text.state[finding.state]}</Badge>
        </div>
        <p class="muted">{finding.says}</p>
      </div>
      {children}
    </section>
  );
}
