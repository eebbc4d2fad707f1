import type { ComponentChildren, ComponentProps } from "preact";
import { useState } from "preact/hooks";
import { Button } from "./Button";

interface Props extends Omit<ComponentProps<typeof Button>, "children"> {
  label: string;
  children: (close: () => void) => ComponentChildren;
}

export function DialogButton({ label, children, ...button }: Props) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button aria-haspopup="dialog" onClick={() => setOpen(true)} {...button}>
        {label}
      </Button>
      {open && children(() => setOpen(false))}
    </>
  );
}
