import type { CalibrationBin } from "../../protocol";
import { percent } from "../../text/format";
import { text } from "../../text/problems";

export function CalibrationPlot({ title, bins }: { title: string; bins: CalibrationBin[] }) {
  const words = text.models;
  const filled = bins.filter((bin) => bin.examples > 0);
  const most = Math.max(...filled.map((bin) => bin.examples));
  return (
    <figure class="card calibration-plot">
      <svg
        viewBox="-16 -6 124 124"
        role="img"
        aria-label={filled.map((bin) => words.bin(bin.predicted, bin.observed)).join("; ")}
      >
        <path class="axes" d="M0 0V100H100" />
        <path class="ideal" d="M0 100L100 0" />
        {filled.map(({ predicted, observed, examples }) => (
          <circle
            key={predicted}
            cx={100 * predicted}
            cy={100 - 100 * observed}
            r={1.5 + 3 * Math.sqrt(examples / most)}
          />
        ))}
        <text x="50" y="112">
          {words.predicted}
        </text>
        <text transform="translate(-7 50) rotate(-90)">{words.observed}</text>
        <text x="98" y="112">
          {percent(1)}
        </text>
        <text x="-5" y="112">
          0
        </text>
      </svg>
      <figcaption class="stack tight">
        <strong>{title}</strong>
        <p class="small muted">{words.calibrationBody}</p>
      </figcaption>
    </figure>
  );
}
