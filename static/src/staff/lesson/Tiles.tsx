import { Bot, Grid3x3 } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { ResolvedSettings } from "../../protocol";
import { lessonText } from "../../text/lesson";
import { text } from "../../text/staff";
import { Badge } from "../../ui/Badge";
import { Button } from "../../ui/Button";
import type { Board, Seat } from "./board";
import { StudentTile } from "./StudentTile";

/** A lesson that is already larger than this opens with compact tiles. */
const ROOMY_UP_TO = 60;

const folded = (name: string) => name.normalize("NFD").replace(/\p{M}/gu, "").toLocaleLowerCase();

interface Props {
  board: Board;
  settings: ResolvedSettings;
  onOpen: (seat: Seat) => void;
  children: ComponentChildren;
}

export function Tiles({ board, settings, onOpen, children }: Props) {
  const words = lessonText.live;
  const seats = board.seats.value;
  const [search, setSearch] = useState("");
  const [compact, setCompact] = useState(seats.length > ROOMY_UP_TO);
  const simulated = seats.filter((seat) => seat.tile.peek().simulated).length;
  const wanted = folded(search.trim());
  const found = wanted ? seats.filter((seat) => folded(seat.tile.peek().name).includes(wanted)) : seats;
  return (
    <section class="students stack">
      <div class="row spread">
        <div class="row">
          <h2>{text.students(seats.length)}</h2>
          {simulated > 0 && <Badge icon={Bot}>{words.simulated(simulated)}</Badge>}
        </div>
        <div class="tile-tools">
          <input
            type="search"
            aria-label={words.find}
            placeholder={words.find}
            value={search}
            onInput={(event) => setSearch(event.currentTarget.value)}
          />
          <Button icon={Grid3x3} aria-pressed={compact} onClick={() => setCompact(!compact)}>
            {words.compact}
          </Button>
        </div>
      </div>
      {found.length === 0 && (
        <p class="muted" role="status">
          {words.noMatch}
        </p>
      )}
      <ul class={compact || settings.totals_only ? "tiles compact" : "tiles"}>
        {found.map((seat) => (
          <StudentTile
            key={seat.id}
            seat={seat}
            board={board}
            settings={settings}
            compact={compact || settings.totals_only}
            onOpen={onOpen}
          />
        ))}
      </ul>
      {children}
    </section>
  );
}
