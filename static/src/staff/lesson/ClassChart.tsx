import { useEffect, useRef, useState } from "preact/hooks";
import type uPlot from "uplot";
import { FEWEST_PRESENTED, presenting } from "../../net/presenting";
import type { ClassPoint, LowPoint, Marker, ResolvedSettings } from "../../protocol";
import { MEASURES } from "../../readings/describe";
import { clock } from "../../text/format";
import { lessonText } from "../../text/lesson";
import { text } from "../../text/staff";
import { markerLabel } from "./markers";
import { columns, createPlot } from "./plot";

const NONE: never[] = [];

interface Props {
  line: ClassPoint[];
  settings: ResolvedSettings;
  markers?: Marker[];
  lowPoints?: LowPoint[];
  /** For a lesson whose threshold changed along the way. */
  settingsAt?: (ms: number) => ResolvedSettings;
  note?: string;
}

export function ClassChart({ line, settings, markers = NONE, lowPoints = NONE, settingsAt, note }: Props) {
  const words = lessonText.chart;
  const measure = MEASURES[settings.mode];
  const threshold = measure.threshold(settings);
  const host = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot>(null);
  const overlay = useRef({ markers, lowPoints });
  const [pointedAt, setPointedAt] = useState<number>();

  useEffect(() => {
    const stop = new AbortController();
    if (host.current) plot.current = createPlot(host.current, measure, overlay, setPointedAt, stop.signal);
    return () => stop.abort();
  }, [measure]);
  useEffect(() => {
    overlay.current = { markers, lowPoints };
    plot.current?.setData(columns(line, markers, measure, (ms) => measure.threshold(settingsAt?.(ms) ?? settings)));
  }, [line, markers, lowPoints, measure, threshold]);

  const values = line.flatMap((point) => measure.of(point) ?? []);
  const empty = presenting.value
    ? text.presenting.tooFew(FEWEST_PRESENTED)
    : settings.totals_only
      ? words.emptyTotals
      : words.empty;
  const summary =
    values.length > 0
      ? words.summary(measure.fullName, measure.format(Math.min(...values)), measure.format(Math.max(...values)))
      : empty;
  const point = line.find(({ at_ms }) => at_ms === pointedAt) ?? line.at(-1);
  return (
    <figure class="chart">
      <figcaption class="row spread">
        <ul class="legend">
          <li>
            <span class="key line" /> {words.title}
          </li>
          <li>
            <span class="key dashed" /> {words.threshold(settingsAt ? "" : measure.format(threshold))}
          </li>
          <li>
            <span class="swatch band" /> {words.covered}
          </li>
          {lowPoints.length > 0 && (
            <li>
              <span class="swatch low" /> {words.lowPoint}
            </li>
          )}
        </ul>
        <p class="small muted readout">
          {point && words.point(clock(point.at_ms), measure.format(measure.of(point)), point.covered)}
        </p>
      </figcaption>
      <div class="plot-frame">
        <div ref={host} class="plot" role="img" aria-label={summary} />
        {values.length === 0 && (
          <p class="small muted" aria-hidden>
            {empty}
          </p>
        )}
      </div>
      <ul class="visually-hidden">
        {markers.map((marker, index) => (
          <li key={index}>
            {clock(marker.at_ms)} {markerLabel(marker)}
          </li>
        ))}
      </ul>
      {note && <p class="small muted">{note}</p>}
    </figure>
  );
}
