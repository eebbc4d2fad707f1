import { CircleAlert, Info, type LucideIcon } from "lucide-preact";
import type { ComponentChildren } from "preact";
import type { Tone } from "./tone";

interface Props {
  tone?: Tone;
  icon?: LucideIcon;
  title?: string;
  children: ComponentChildren;
}

export function Notice({ tone = "plain", icon, title, children }: Props) {
  const urgent = tone === "red" || tone === "amber";
  const Icon = icon ?? (urgent ? CircleAlert : Info);
  return (
    <div class="notice" data-tone={tone} role={urgent ? "alert" : "status"}>
      <Icon />
      <div class="stack tight">
        {title && <strong>{title}</strong>}
        {children}
      </div>
    </div>
  );
}
