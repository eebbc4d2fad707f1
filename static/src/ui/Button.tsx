import type { LucideIcon } from "lucide-preact";
import type { ButtonHTMLAttributes } from "preact";

interface Props extends ButtonHTMLAttributes {
  /** `link` is for a row of a table or list. Its `aria-label` should say which. */
  look?: "primary" | "danger" | "quiet" | "link";
  large?: boolean;
  icon?: LucideIcon;
}

export function Button({ look, large, icon: Icon, children, ...rest }: Props) {
  const classes = look === "link" ? [look, "small"] : ["button", look, large && "large"];
  return (
    <button type="button" class={classes.filter(Boolean).join(" ")} {...rest}>
      {Icon && <Icon />}
      {children}
    </button>
  );
}
