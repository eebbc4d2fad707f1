import { TrendingDown } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { api } from "../../net/api";
import { useAction } from "../../net/useAction";
import type { LowPoint, Marker, Report } from "../../protocol";
import { clock, percent } from "../../text/format";
import { lessonText } from "../../text/lesson";
import { Notice } from "../../ui";
import { FEELINGS } from "../../readings/describe";
import { CheckInTotals } from "../lesson/CheckInTotals";
import { markerLabel } from "../lesson/markers";

/** The markers and the low points, in order of time. */
export function Moments({ report, onChange }: { report: Report; onChange: () => void }) {
  const words = lessonText.report;
  const { run, refusal } = useAction();
  const remove = (atMs: number) =>
    run(api("DELETE", "/lessons/{id}/markers", { id: report.lesson.id, query: { at_ms: atMs } }), onChange);
  const marked = (marker: Marker): [number, ComponentChildren] => [
    marker.at_ms,
    <>
      <bdi>{markerLabel(marker)}</bdi>
      {marker.type === "check_in" && <CheckInTotals totals={marker.answers} />}
      {marker.type === "note" && (
        <button
          type="button"
          class="link small"
          aria-label={words.removeNote(marker.text)}
          onClick={() => remove(marker.at_ms)}
        >
          {words.remove}
        </button>
      )}
    </>,
  ];
  const low = ({ from_ms, on_task_share, covered }: LowPoint): [number, ComponentChildren] => [
    from_ms,
    <span class="low-point">
      <TrendingDown /> {words.lowPoint(percent(on_task_share), covered)}
    </span>,
  ];
  const moments = [...report.markers.map(marked), ...report.low_points.map(low)].sort(([one], [other]) => one - other);
  const last = report.markers.findLast((marker) => marker.type === "check_in")?.answers;
  const isListed = last && (["answered", ...FEELINGS] as const).every((key) => last[key] === report.check_ins[key]);
  const answers = isListed ? 0 : report.check_ins.answered;
  if (moments.length + answers === 0) return null;
  return (
    <section class="card stack">
      <h2>{words.moments}</h2>
      {refusal && <Notice tone="red">{refusal}</Notice>}
      <ol class="moments">
        {moments.map(([atMs, what], index) => (
          <li key={index}>
            <span class="muted">{clock(atMs)}</span>
            <div class="row">{what}</div>
          </li>
        ))}
      </ol>
      {answers > 0 && (
        <div class="row small">
          <strong>{lessonText.checkIns.last}</strong>
          <span>{lessonText.checkIns.answers(answers)}</span>
          <CheckInTotals totals={report.check_ins} />
        </div>
      )}
    </section>
  );
}
