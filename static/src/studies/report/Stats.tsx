/** Each a name, a figure, and perhaps a note. */
export function Stats({ figures }: { figures: [string, string | number, string?][] }) {
  return (
    <dl class="study-stats">
      {figures.map(([name, value, note]) => (
        <div key={name}>
          <dt class="small muted">{name}</dt>
          <dd>
            <strong>{value.toLocaleString()}</strong>
            {note && <span class="small muted">{note}</span>}
          </dd>
        </div>
      ))}
    </dl>
  );
}
