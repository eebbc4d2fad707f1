import { useId } from "preact/hooks";

interface Props {
  name: string;
  label: string;
  /** Each a value and its words. The first is chosen at the start. */
  options: [string, string][];
}

export function Select({ name, label, options }: Props) {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <select id={id} name={name}>
        {options.map(([value, words]) => (
          <option key={value} value={value}>
            {words}
          </option>
        ))}
      </select>
    </div>
  );
}
