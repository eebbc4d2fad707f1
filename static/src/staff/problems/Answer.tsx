import { createContext, type ComponentChildren } from "preact";
import { useContext, useId } from "preact/hooks";

/** Live, an answer's height never follows its length, so that news moves no tile. */
export const Scrolling = createContext(false);

/** One of the teacher's questions, and its answer. */
export function Answer({ title, children }: { title: string; children: ComponentChildren }) {
  const id = useId();
  return (
    <section class="card answer stack" aria-labelledby={id} tabIndex={useContext(Scrolling) ? 0 : undefined}>
      <h3 id={id}>{title}</h3>
      {children}
    </section>
  );
}
