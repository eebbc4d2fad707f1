import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";

interface Props {
  label: string;
  /** Says which row it acts on. */
  name: string;
  children: (close: () => void) => ComponentChildren;
}

/** A small button in a table or list that opens a dialog. */
export function RowAction({ label, name, children }: Props) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <button type="button" class="link small" aria-label={name} aria-haspopup="dialog" onClick={() => setOpen(true)}>
        {label}
      </button>
      {open && children(() => setOpen(false))}
    </>
  );
}
