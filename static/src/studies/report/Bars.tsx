interface Bar {
  name: string;
  value: number;
  shown: string;
  low?: number;
  high?: number;
}

/** The figures stand beside the bars, so the bars themselves need no words. */
export function Bars({ bars, most }: { bars: Bar[]; most: number }) {
  const part = (value: number) => `${100 * Math.min(1, Math.max(0, value / most))}%`;
  return (
    <ul class="study-bars">
      {bars.map(({ name, value, shown, low, high }) => (
        <li key={name}>
          <span>{name}</span>
          <span class="study-bar">
            <span style={{ width: part(value) }} />
            {low !== undefined && high !== undefined && <i style={{ left: part(low), width: part(high - low) }} />}
          </span>
          <span class="small">{shown}</span>
        </li>
      ))}
    </ul>
  );
}
