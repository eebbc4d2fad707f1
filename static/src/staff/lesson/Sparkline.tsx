import type { Measure } from "../../readings/describe";
import { lessonText } from "../../text/lesson";

const WIDTH = 92;
const HEIGHT = 26;

interface Props {
  /** Oldest first. A signal redraws this alone. */
  values: { readonly value: (number | null)[] };
  /** How many values fill the width. */
  slots: number;
  measure: Measure;
  threshold: number;
}

export function Sparkline({ values: { value: values }, slots, measure, threshold }: Props) {
  const known = values.filter((value) => value !== null);
  if (known.length < 2) return null;
  const y = (value: number) => (HEIGHT * (1 - value / measure.max)).toFixed(1);
  const path = values.map((value, index) => {
    if (value === null) return "";
    const place = `${(WIDTH * (1 - (values.length - 1 - index) / (slots - 1))).toFixed(1)} ${y(value)}`;
    return typeof values[index - 1] === "number" ? `L${place}` : `M${place}h0`;
  });
  const label = lessonText.live.trend(measure.format(known[0] ?? null), measure.format(known.at(-1) ?? null));
  return (
    <svg class="sparkline" viewBox={`0 0 ${WIDTH} ${HEIGHT}`} role="img" aria-label={label}>
      <path class="threshold" d={`M0 ${y(threshold)}H${WIDTH}`} />
      <path d={path.join("")} />
    </svg>
  );
}
