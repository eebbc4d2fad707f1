import uPlot from "uplot";
import "uplot/dist/uPlot.min.css";
import type { ClassPoint, Marker } from "../../protocol";
import type { Measure } from "../../readings/describe";
import { clock } from "../../text/format";
import { drawOverlay, type Overlay } from "./markers";

const PERIOD_MS = 5000;
const SHORTEST_SPAN_MS = 60_000;
const TICK_SECONDS = [15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200];

/** Time, students covered, the class's figure and the threshold. A period without a point is a gap in the line. */
export function columns(
  line: ClassPoint[],
  markers: Marker[],
  measure: Measure,
  thresholdAt: (ms: number) => number,
): uPlot.AlignedData {
  const byTime = new Map(line.map((point) => [point.at_ms, point]));
  const ends = [line[0], line.at(-1), markers[0], markers.at(-1)].flatMap((item) =>
    item ? [item.at_ms / PERIOD_MS] : [],
  );
  const first = ends.length > 0 ? Math.floor(Math.min(...ends)) * PERIOD_MS : 0;
  const span = Math.max(Math.ceil(Math.max(...ends)) * PERIOD_MS - first, SHORTEST_SPAN_MS);
  const times = Array.from({ length: span / PERIOD_MS + 1 }, (_, index) => first + index * PERIOD_MS);
  const points = times.map((time) => byTime.get(time));
  return [
    times,
    points.map((point) => point?.covered ?? null),
    points.map((point) => (point ? measure.of(point) : null)),
    times.map(thresholdAt),
  ];
}

/** Draws into `host` and follows its size and the colour scheme until `stopped`. */
export function createPlot(
  host: HTMLElement,
  measure: Measure,
  overlay: { current: Overlay },
  onPoint: (atMs?: number) => void,
  stopped: AbortSignal,
) {
  const colour = (token: string) => () => getComputedStyle(host).getPropertyValue(token);
  const size = () => ({ width: host.clientWidth, height: host.clientHeight });
  const axis = { stroke: colour("--muted"), font: `11px ${getComputedStyle(host).fontFamily}`, ticks: { show: false } };
  const plain = { points: { show: false } };
  const plot = new uPlot(
    {
      ...size(),
      padding: [18, 16, 0, 0],
      legend: { show: false },
      cursor: { y: false, drag: { x: false }, points: { show: false } },
      scales: {
        x: { time: false },
        y: { range: [0, measure.max] },
        // A low band under the line.
        covered: { range: (_plot, _least, most) => [0, 4 * Math.max(most, 1)] },
      },
      axes: [
        {
          ...axis,
          size: 22,
          gap: 6,
          space: 70,
          grid: { show: false },
          incrs: TICK_SECONDS.map((seconds) => seconds * 1000),
          values: (_plot, times) => times.map(clock),
        },
        {
          ...axis,
          size: 42,
          grid: { stroke: colour("--line"), width: 1 },
          splits: [0, measure.max / 2, measure.max],
          values: (_plot, values) => values.map(measure.format),
        },
      ],
      series: [
        {},
        { ...plain, scale: "covered", width: 0, fill: colour("--grey-soft") },
        { ...plain, stroke: colour("--accent"), width: 2, cap: "round" },
        { ...plain, stroke: colour("--edge"), width: 1, dash: [5, 5] },
      ],
      hooks: {
        draw: [(drawn) => drawOverlay(drawn, overlay.current, getComputedStyle(host))],
        setCursor: [({ cursor, data }) => onPoint(typeof cursor.idx === "number" ? data[0][cursor.idx] : undefined)],
      },
    },
    [[], [], [], []],
    host,
  );
  const resizes = new ResizeObserver(() => plot.setSize(size()));
  resizes.observe(host);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => plot.redraw(), { signal: stopped });
  stopped.addEventListener("abort", () => {
    resizes.disconnect();
    plot.destroy();
  });
  return plot;
}
