import { keysOf } from "./keysOf";

interface Props<T extends string> {
  legend: string;
  name: string;
  options: Record<T, { title: string; body: string }>;
  value: T | undefined;
  onChange: (value: T) => void;
  disabled?: boolean;
}

export function Choices<T extends string>({ legend, name, options, value, onChange, disabled }: Props<T>) {
  return (
    <fieldset disabled={disabled}>
      <legend>{legend}</legend>
      <div class="choices">
        {keysOf(options).map((option) => (
          <label key={option} class="choice">
            <input
              type="radio"
              required
              name={name}
              value={option}
              checked={option === value}
              onChange={() => onChange(option)}
            />
            <span class="stack tight">
              <strong>{options[option].title}</strong>
              <span class="small muted">{options[option].body}</span>
            </span>
          </label>
        ))}
      </div>
    </fieldset>
  );
}
