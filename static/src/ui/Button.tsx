import type { LucideIcon } from "lucide-preact";
import type { ButtonHTMLAttributes } from "preact";

interface Props extends ButtonHTMLAttributes {
  look?: "primary" | "danger" | "quiet";
  large?: boolean;
  icon?: LucideIcon;
}

export function Button({ look, large, icon: Icon, children, ...rest }: Props) {
  return (
    <button type="button" class={["button", look, large && "large"].filter(Boolean).join(" ")} {...rest}>
      {Icon && <Icon />}
      {children}
    </button>
  );
}
