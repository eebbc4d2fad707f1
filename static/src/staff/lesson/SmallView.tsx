import type { ComponentChildren } from "preact";
import { common } from "../../text/common";
import { Private } from "../Private";
import type { Board } from "./board";
import { ClassFigures } from "./ClassFigures";
import { HealthNotices } from "./HealthNotices";
import { LiveCheckIns } from "./LiveCheckIns";
import { NeedsMe } from "./NeedsMe";
import { useStudentDialog } from "./useStudentDialog";

interface Props {
  board: Board;
  children?: ComponentChildren;
}

/** For a window that floats above the call, or a phone. It may be drawn outside the app, so it uses no context. */
export function SmallView({ board, children }: Props) {
  const { open, dialog } = useStudentDialog(board);
  const settings = board.settings.value;
  if (!settings) return <p class="loading">{common.loading}</p>;
  return (
    <div class="small-view stack">
      <HealthNotices health={board.health} stale={board.stale.value} />
      <Private>
        <NeedsMe board={board} onOpen={open} />
      </Private>
      <div class="card stack">
        <ClassFigures board={board} settings={settings} />
        <LiveCheckIns board={board} />
      </div>
      {children}
      {dialog}
    </div>
  );
}
