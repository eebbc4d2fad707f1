import type { ReadonlySignal } from "@preact/signals";
import { lessonText } from "../../text/lesson";
import { TREND_LENGTH } from "./board";

const STEP = 4;
const WIDTH = STEP * (TREND_LENGTH - 1);
const HEIGHT = 26;
/** Over how many values, and by what share of the scale, a figure must move to be called rising or falling. */
const LOOK_BACK = 6;
const NOTICEABLE = 0.08;

interface Props {
  trend: ReadonlySignal<(number | null)[]>;
  max: number;
  threshold: number;
}

export function Sparkline({ trend, max, threshold }: Props) {
  const values = trend.value;
  const recent = values.filter((value) => value !== null).slice(-LOOK_BACK);
  if (recent.length < 2) return null;
  const change = ((recent.at(-1) ?? 0) - (recent[0] ?? 0)) / max;
  const direction = Math.abs(change) < NOTICEABLE ? "steady" : change > 0 ? "rising" : "falling";
  const y = (value: number) => (HEIGHT * (1 - value / max)).toFixed(1);
  const path = values.map((value, index) => {
    if (value === null) return "";
    const continues = typeof values[index - 1] === "number";
    return `${continues ? "L" : "M"}${WIDTH - STEP * (values.length - 1 - index)} ${y(value)}`;
  });
  return (
    <svg class="sparkline" viewBox={`0 0 ${WIDTH} ${HEIGHT}`} role="img" aria-label={lessonText.live.trend[direction]}>
      <path class="threshold" d={`M0 ${y(threshold)}H${WIDTH}`} />
      <path d={path.join("")} />
    </svg>
  );
}
