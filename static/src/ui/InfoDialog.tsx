import type { ComponentProps } from "preact";
import { common } from "../text/common";
import { Button } from "./Button";
import { Dialog } from "./Dialog";

/** A dialog with nothing to submit. */
export function InfoDialog({ title, onClose, children }: ComponentProps<typeof Dialog>) {
  return (
    <Dialog title={title} onClose={onClose}>
      {children}
      <div class="row end">
        <Button look="primary" onClick={onClose}>
          {common.close}
        </Button>
      </div>
    </Dialog>
  );
}
