import { Users } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { presenting } from "../../net/presenting";
import type { ClassId, ResolvedSettings } from "../../protocol";
import { lessonText } from "../../text/lesson";
import { Empty } from "../../ui";
import { Private } from "../Private";
import type { Board } from "./board";
import { ClassNow } from "./ClassNow";
import { NeedsMe } from "./NeedsMe";
import { NotHere } from "./NotHere";
import { Tiles } from "./Tiles";
import { useStudentDialog } from "./useStudentDialog";

interface Props {
  board: Board;
  classId: ClassId;
  settings: ResolvedSettings;
  invite: ComponentChildren;
  problems: ComponentChildren;
}

export function LiveBoard({ board, classId, settings, invite, problems }: Props) {
  const { open, dialog } = useStudentDialog(board);
  const notHere = <NotHere board={board} classId={classId} />;
  if (board.students.value.length === 0) {
    return (
      <>
        {problems}
        <Empty icon={Users} title={lessonText.live.emptyTitle} body={lessonText.live.emptyBody}>
          {invite}
          {!presenting.value && notHere}
        </Empty>
      </>
    );
  }
  return (
    <div class="board" data-presenting={presenting.value}>
      {!presenting.value && <NeedsMe board={board} onOpen={open} />}
      <div class="stack">
        <ClassNow board={board} settings={settings} />
        {problems}
      </div>
      {presenting.value && <div class="card">{invite}</div>}
      <Private>
        <Tiles board={board} settings={settings} onOpen={open}>
          {notHere}
        </Tiles>
      </Private>
      {dialog}
    </div>
  );
}
