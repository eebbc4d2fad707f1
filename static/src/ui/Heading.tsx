import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";

interface Props {
  /** Also the tab's title, so it never holds a student's name. */
  title: string;
  children?: ComponentChildren;
}

export function Heading({ title, children }: Props) {
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => {
    document.title = `${title} · rapt`;
    // When a new screen has removed the focused control, a screen reader starts again from here.
    if (document.activeElement === document.body) heading.current?.focus({ preventScroll: true });
  }, [title]);
  return (
    <div class="stack tight">
      <h1 ref={heading} tabIndex={-1}>
        {title}
      </h1>
      {children && <div class="muted">{children}</div>}
    </div>
  );
}
