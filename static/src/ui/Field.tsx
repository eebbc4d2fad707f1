import type { InputHTMLAttributes } from "preact";
import { useContext, useId } from "preact/hooks";
import { FormState } from "./Form";

type Props = InputHTMLAttributes & { name: string; label: string; help?: string };

export function Field({ label, help, ...input }: Props) {
  const id = useId();
  const { refusal } = useContext(FormState);
  const error = refusal?.field === input.name ? refusal.message : undefined;
  const note = error ?? help;
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <input id={id} required aria-invalid={Boolean(error)} aria-describedby={note && `${id}-note`} {...input} />
      {note && (
        <p id={`${id}-note`} class={error ? "field-error" : "small muted"}>
          {note}
        </p>
      )}
    </div>
  );
}
