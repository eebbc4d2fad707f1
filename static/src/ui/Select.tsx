import type { SelectHTMLAttributes } from "preact";
import { useId } from "preact/hooks";

type Props = SelectHTMLAttributes & {
  name: string;
  label: string;
  /** What it shows while nothing is chosen. Without it, the first option is chosen at the start. */
  none?: string;
  options: { id: string; name: string }[];
};

export function Select({ label, none, options, ...select }: Props) {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <select id={id} {...select}>
        {none && <option value="">{none}</option>}
        {options.map(({ id, name }) => (
          <option key={id} value={id}>
            {name}
          </option>
        ))}
      </select>
    </div>
  );
}
