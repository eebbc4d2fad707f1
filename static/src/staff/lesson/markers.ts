import type uPlot from "uplot";
import type { LowPoint, Marker } from "../../protocol";
import { lessonText } from "../../text/lesson";

export interface Overlay {
  markers: Marker[];
  lowPoints: LowPoint[];
}

export function markerLabel(marker: Marker): string {
  if (marker.type === "note") return marker.text;
  if (marker.type === "activity") return lessonText.activity.names[marker.activity];
  return lessonText.checkIns.marker(marker.answers.answered);
}

/** Shades the low points, and draws each marker as a line whose label runs up to the next one. */
export function drawOverlay(plot: uPlot, { markers, lowPoints }: Overlay, style: CSSStyleDeclaration) {
  const { ctx, bbox } = plot;
  const x = (ms: number) => Math.round(plot.valToPos(ms, "x", true));
  const unit = devicePixelRatio;
  ctx.save();
  ctx.fillStyle = style.getPropertyValue("--amber");
  ctx.globalAlpha = 0.18;
  for (const low of lowPoints) ctx.fillRect(x(low.from_ms), bbox.top, x(low.to_ms) - x(low.from_ms), bbox.height);
  ctx.globalAlpha = 1;
  ctx.font = `${11 * unit}px ${style.fontFamily}`;
  ctx.textAlign = "left";
  ctx.textBaseline = "top";
  ctx.fillStyle = style.getPropertyValue("--muted");
  markers.forEach((marker, index) => {
    const [left, next] = [x(marker.at_ms), markers[index + 1]];
    ctx.fillRect(left, 2 * unit, unit, bbox.top + bbox.height - 2 * unit);
    const label = markerLabel(marker);
    const room = (next ? x(next.at_ms) : ctx.canvas.width) - left - 8 * unit;
    const letters = Array.from(label);
    const fitting = Math.floor((letters.length * room) / ctx.measureText(label).width);
    const shown = fitting >= letters.length ? label : fitting > 3 ? `${letters.slice(0, fitting - 1).join("")}…` : "";
    ctx.fillText(shown, left + 4 * unit, 2 * unit);
  });
  ctx.restore();
}
