import type { ComponentChildren } from "preact";

interface Props {
  checked?: boolean;
  /** For one that a form reads when it is sent. */
  name?: string;
  defaultChecked?: boolean;
  onChange?: (checked: boolean) => void;
  help?: string;
  children: ComponentChildren;
}

export function Check({ onChange, help, children, ...input }: Props) {
  return (
    <label class="check">
      <input type="checkbox" {...input} onChange={(event) => onChange?.(event.currentTarget.checked)} />
      <span>
        {children}
        {help && <span class="check-help small muted">{help}</span>}
      </span>
    </label>
  );
}
