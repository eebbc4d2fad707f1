import type { TextareaHTMLAttributes } from "preact";
import { useId } from "preact/hooks";

type Props = TextareaHTMLAttributes & { name: string; label: string; help: string };

export function TextArea({ label, help, ...textarea }: Props) {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <textarea id={id} rows={6} dir="auto" aria-describedby={`${id}-note`} {...textarea} />
      <p id={`${id}-note`} class="small muted">
        {help}
      </p>
    </div>
  );
}
