import type { LucideIcon } from "lucide-preact";
import type { ComponentChildren } from "preact";
import type { Tone } from "./tone";

interface Props {
  tone?: Tone;
  icon?: LucideIcon;
  children: ComponentChildren;
}

export function Badge({ tone = "plain", icon: Icon, children }: Props) {
  return (
    <span class="badge" data-tone={tone}>
      {Icon && <Icon />}
      {children}
    </span>
  );
}
