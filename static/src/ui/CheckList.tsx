import { common } from "../text/common";
import { Check } from "./Check";

interface Props {
  legend: string;
  options: { id: string; name: string }[];
  chosen: ReadonlySet<string>;
  onChange: (chosen: ReadonlySet<string>) => void;
}

export function CheckList({ legend, options, chosen, onChange }: Props) {
  const all = options.every(({ id }) => chosen.has(id));
  const toggle = (id: string) => new Set(chosen.has(id) ? [...chosen].filter((it) => it !== id) : [...chosen, id]);
  return (
    <fieldset>
      <legend>{legend}</legend>
      <div class="boxed stack">
        {options.length > 2 && (
          <Check checked={all} onChange={() => onChange(new Set(all ? [] : options.map(({ id }) => id)))}>
            <strong>{common.all}</strong>
          </Check>
        )}
        {options.map(({ id, name }) => (
          <Check key={id} checked={chosen.has(id)} onChange={() => onChange(toggle(id))}>
            <bdi>{name}</bdi>
          </Check>
        ))}
      </div>
    </fieldset>
  );
}
