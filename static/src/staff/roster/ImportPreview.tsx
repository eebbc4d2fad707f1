import type { ComponentChildren } from "preact";
import type { RosterChanges, RosterEntry } from "../../protocol";
import { text } from "../../text/roster";
import { Check, Notice } from "../../ui";

const MOST_SHOWN = 500;
const words = text.import;

function part<T>(title: (amount: number) => string, items: T[], line: (item: T) => ComponentChildren) {
  if (items.length === 0) return undefined;
  return (
    <section class="stack tight">
      <h3>{title(items.length)}</h3>
      <ul class="boxed small" tabIndex={0} aria-label={title(items.length)}>
        {items.slice(0, MOST_SHOWN).map((item, place) => (
          <li key={place}>{line(item)}</li>
        ))}
        {items.length > MOST_SHOWN && <li class="muted">{words.more(items.length - MOST_SHOWN)}</li>}
      </ul>
    </section>
  );
}

const person = ({ name, email, external_id }: RosterEntry) => (
  <>
    <bdi>{name}</bdi> <bdi class="muted">{text.details(email, external_id)}</bdi>
  </>
);

export function ImportPreview({
  changes: { added, changed, removed, unchanged, skipped },
}: {
  changes: RosterChanges;
}) {
  return (
    <>
      {added.length + changed.length + removed.length === 0 && <Notice tone="good">{words.same}</Notice>}
      {part(words.added, added, person)}
      {part(words.changed, changed, ({ before, after }) => (
        <>
          {person(after)}
          <p class="muted">
            {words.was} {person(before)}
          </p>
        </>
      ))}
      {part(words.removed, removed, person)}
      {removed.length > 0 && (
        // A list that shares nobody with the roster is more likely an addition than a replacement.
        <Check name="remove" defaultChecked={unchanged + changed.length > 0} help={words.removeHelp}>
          {words.remove}
        </Check>
      )}
      {part(words.skipped, skipped, ({ row, reason }) => words.row(row, reason))}
      {unchanged > 0 && <p class="muted">{words.unchanged(unchanged)}</p>}
    </>
  );
}
