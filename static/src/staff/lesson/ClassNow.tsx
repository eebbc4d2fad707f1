import { useComputed } from "@preact/signals";
import type { ResolvedSettings } from "../../protocol";
import { decimal } from "../../text/format";
import { lessonText } from "../../text/lesson";
import type { Board } from "./board";
import { ClassChart } from "./ClassChart";
import { ClassFigures } from "./ClassFigures";

const FULL_FPS = 4;

export function ClassNow({ board, settings }: { board: Board; settings: ResolvedSettings }) {
  const fps = useComputed(() => board.health.value?.fps ?? FULL_FPS).value;
  return (
    <section class="card class-now" aria-label={lessonText.live.classNow}>
      <ClassFigures board={board} mode={settings.mode} />
      <ClassChart
        line={board.line.value}
        settings={settings}
        note={fps < FULL_FPS ? lessonText.live.slowed(decimal(fps)) : undefined}
      />
    </section>
  );
}
