import { useComputed } from "@preact/signals";
import { useResource } from "../../net/useResource";
import type { ResolvedSettings } from "../../protocol";
import { decimal } from "../../text/format";
import { lessonText } from "../../text/lesson";
import type { Board } from "./board";
import { ClassChart } from "./ClassChart";
import { ClassFigures } from "./ClassFigures";
import { LiveCheckIns } from "./LiveCheckIns";

const FULL_FPS = 4;

export function ClassNow({ board, settings }: { board: Board; settings: ResolvedSettings }) {
  const fps = useComputed(() => board.health.value?.fps ?? FULL_FPS).value;
  const markers = useResource("/lessons/{id}/markers", { id: board.lesson, version: board.changes.markers.value });
  return (
    <section class="card class-now" aria-label={lessonText.live.classNow}>
      <ClassFigures board={board} settings={settings} />
      <ClassChart
        line={board.line.value}
        settings={settings}
        markers={markers.data}
        note={fps < FULL_FPS ? lessonText.live.slowed(decimal(fps)) : undefined}
      />
      <LiveCheckIns board={board} />
    </section>
  );
}
