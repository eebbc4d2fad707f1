import { Trash2 } from "lucide-preact";
import type { ComponentProps } from "preact";
import { DialogButton } from "./DialogButton";
import { FormDialog } from "./FormDialog";

type Props = Pick<ComponentProps<typeof DialogButton>, "label" | "look" | "icon" | "aria-label"> &
  Pick<ComponentProps<typeof FormDialog>, "danger" | "onSubmit" | "children"> & { title?: string; action?: string };

/** A button that opens a form, whose title and action read as the button does unless they are given. */
export function FormButton({ label, title = label, action = label, danger, onSubmit, children, ...button }: Props) {
  return (
    <DialogButton label={label} {...button}>
      {(onClose) => <FormDialog {...{ title, action, danger, onSubmit, onClose }}>{children}</FormDialog>}
    </DialogButton>
  );
}

/** Asks before something is taken away for good. */
export function RemoveButton({ warning, look = "quiet", ...rest }: Omit<Props, "children"> & { warning: string }) {
  return (
    <FormButton danger look={look} icon={look === "link" ? undefined : Trash2} {...rest}>
      <p>{warning}</p>
    </FormButton>
  );
}
