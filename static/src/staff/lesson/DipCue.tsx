import { TrendingDown } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { duration } from "../../text/format";
import { lessonText } from "../../text/lesson";
import type { Board } from "./board";

export function DipCue({ board, children }: { board: Board; children: ComponentChildren }) {
  const words = lessonText.needs;
  const dip = board.dip.value;
  if (!dip) return null;
  const lasted = duration(board.nowMs.value - dip.since_ms);
  return (
    <>
      <div class="notice dip" data-tone="amber">
        <TrendingDown />
        <div class="stack tight">
          <strong>{words.dipTitle}</strong>
          <p class="small">
            {dip.flagged === null
              ? words.dipLine(dip.covered, lasted)
              : words.dipFlags(dip.flagged, dip.covered, lasted)}{" "}
            {words.dipBody}
          </p>
        </div>
      </div>
      {children && (
        <details>
          <summary class="small muted">{words.dipList}</summary>
          {children}
        </details>
      )}
    </>
  );
}
