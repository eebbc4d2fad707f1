import type { LucideIcon } from "lucide-preact";
import type { ComponentChildren } from "preact";

interface Props {
  icon: LucideIcon;
  title: string;
  body: string;
  children?: ComponentChildren;
}

export function Empty({ icon: Icon, title, body, children }: Props) {
  return (
    <div class="card empty stack">
      <span class="emblem" data-tone="good">
        <Icon />
      </span>
      <div class="stack tight">
        <strong>{title}</strong>
        <p class="muted">{body}</p>
      </div>
      {children}
    </div>
  );
}
