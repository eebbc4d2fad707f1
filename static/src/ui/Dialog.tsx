import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";

interface Props {
  title: string;
  onClose: () => void;
  children: ComponentChildren;
}

/** Open for as long as it is rendered. */
export function Dialog({ title, onClose, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const removed = useRef(false);
  const id = useId();
  useLayoutEffect(() => {
    const [element, opener] = [dialog.current, document.activeElement];
    element?.showModal();
    return () => {
      removed.current = true;
      // Closing, unlike removing, hands the focus back to the button that opened it.
      element?.close();
      // Not so while another dialog, which is about to close too, lies on top.
      queueMicrotask(() => document.activeElement === document.body && (opener as HTMLElement | null)?.focus());
    };
  }, []);
  return (
    <dialog ref={dialog} aria-labelledby={id} onClose={() => removed.current || onClose()}>
      <div class="stack">
        <h2 id={id}>{title}</h2>
        {children}
      </div>
    </dialog>
  );
}
