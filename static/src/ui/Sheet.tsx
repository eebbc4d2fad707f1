import type { ComponentChildren } from "preact";
import { Logo } from "./Logo";

/** A page that is one narrow card. */
export function Sheet({ children, below }: { children: ComponentChildren; below?: ComponentChildren }) {
  return (
    <main class="sheet stack">
      <Logo />
      <div class="card stack loose">{children}</div>
      {below}
    </main>
  );
}
