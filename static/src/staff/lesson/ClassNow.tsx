import { useComputed } from "@preact/signals";
import { useMemo } from "preact/hooks";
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
  // The answers to the open check-in come by the socket, and are read back once it has closed.
  const open = board.checkIns.value;
  const version = 2 * board.changes.markers.value + Number(open?.asked_ms === null);
  const saved = useResource("/lessons/{id}/markers", { id: board.lesson, version }).data;
  const markers = useMemo(() => {
    const last = open?.asked_ms === null ? undefined : saved?.findLast(({ type }) => type === "check_in");
    return saved?.map((marker) => (open && marker === last ? { ...marker, answers: open } : marker));
  }, [saved, open]);
  return (
    <section class="card class-now" aria-label={lessonText.live.classNow}>
      <ClassFigures board={board} settings={settings} />
      <ClassChart
        line={board.line.value}
        settings={settings}
        markers={markers}
        note={fps < FULL_FPS ? lessonText.live.slowed(decimal(fps)) : undefined}
      />
      <LiveCheckIns board={board} />
    </section>
  );
}
