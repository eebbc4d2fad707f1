import { useComputed } from "@preact/signals";
import type { ResolvedSettings } from "../../protocol";
import { decimal } from "../../text/format";
import { text } from "../../text/staff";
import type { Board } from "./board";
import { ClassChart } from "./ClassChart";
import { ClassFigures } from "./ClassFigures";

const FULL_FPS = 4;

export function ClassNow({ board, settings }: { board: Board; settings: ResolvedSettings }) {
  const fps = useComputed(() => board.health.value?.fps ?? FULL_FPS).value;
  return (
    <section class="card class-now" aria-label={text.live.classNow}>
      <ClassFigures board={board} mode={settings.mode} />
      <ClassChart
        line={board.line.value}
        settings={settings}
        note={fps < FULL_FPS ? text.live.slowed(decimal(fps)) : undefined}
      />
    </section>
  );
}
