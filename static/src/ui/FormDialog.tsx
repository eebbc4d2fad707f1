import type { ComponentProps } from "preact";
import { common } from "../text/common";
import { Button } from "./Button";
import { Dialog } from "./Dialog";
import { Form } from "./Form";
import { Submit } from "./Submit";

interface Props extends ComponentProps<typeof Form> {
  title: string;
  action: string;
  danger?: boolean;
  onClose: () => void;
}

/** Asks for something, or for a confirmation, and closes once that has worked. */
export function FormDialog({ title, action, danger, onSubmit, onClose, children }: Props) {
  return (
    <Dialog title={title} onClose={onClose}>
      <Form
        onSubmit={async (value, file) => {
          await onSubmit(value, file);
          onClose();
        }}
      >
        {children}
        <div class="row end">
          <Button onClick={onClose}>{common.cancel}</Button>
          <Submit look={danger ? "danger" : "primary"}>{action}</Submit>
        </div>
      </Form>
    </Dialog>
  );
}
