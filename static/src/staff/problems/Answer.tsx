import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";

/** One of the teacher's questions, and its answer. */
export function Answer({ title, children }: { title: string; children: ComponentChildren }) {
  const id = useId();
  return (
    <section class="card answer stack" aria-labelledby={id}>
      <h3 id={id}>{title}</h3>
      {children}
    </section>
  );
}
