import { Users } from "lucide-preact";
import type { ComponentChildren } from "preact";
import type { ResolvedSettings } from "../../protocol";
import { lessonText } from "../../text/lesson";
import { Empty } from "../../ui/Empty";
import { presenting } from "../presenting";
import { Private } from "../Private";
import type { Board } from "./board";
import { ClassNow } from "./ClassNow";
import { NeedsMe } from "./NeedsMe";
import { Tiles } from "./Tiles";

interface Props {
  board: Board;
  settings: ResolvedSettings;
  invite: ComponentChildren;
}

export function LiveBoard({ board, settings, invite }: Props) {
  if (board.seats.value.length === 0) {
    return (
      <Empty icon={Users} title={lessonText.live.emptyTitle} body={lessonText.live.emptyBody}>
        {invite}
      </Empty>
    );
  }
  return (
    <div class="board" data-presenting={presenting.value}>
      {!presenting.value && <NeedsMe board={board} />}
      <ClassNow board={board} settings={settings} />
      {presenting.value && <div class="card">{invite}</div>}
      <Private>
        <Tiles board={board} settings={settings} />
      </Private>
    </div>
  );
}
