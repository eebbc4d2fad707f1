import { Plus, X } from "lucide-preact";
import { text } from "../../text/problems";
import { Button, Field } from "../../ui";

interface Props {
  /** The list's path in the request, so that a refusal finds its field. */
  name: string;
  items: string[];
  label: (place: number) => string;
  add: string;
  fewest: number;
  most: number;
  onChange: (items: string[]) => void;
}

export function TextList({ name, items, label, add, fewest, most, onChange }: Props) {
  return (
    <div class="stack text-list">
      {items.map((item, place) => (
        <div key={place} class="with-button">
          <Field
            name={`${name}.${place}`}
            label={label(place)}
            value={item}
            autocomplete="off"
            onInput={(event) => onChange(items.with(place, event.currentTarget.value))}
          />
          {items.length > fewest && (
            <Button
              look="quiet"
              icon={X}
              aria-label={text.sets.drop(label(place))}
              onClick={() => onChange(items.toSpliced(place, 1))}
            />
          )}
        </div>
      ))}
      {items.length < most && (
        <div>
          <Button look="quiet" icon={Plus} onClick={() => onChange([...items, ""])}>
            {add}
          </Button>
        </div>
      )}
    </div>
  );
}
