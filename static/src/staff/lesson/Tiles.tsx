import { Bot, Grid3x3 } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { ResolvedSettings } from "../../protocol";
import { searchable } from "../../text/format";
import { lessonText } from "../../text/lesson";
import { text } from "../../text/staff";
import { Badge, Button } from "../../ui";
import type { Board, LiveStudent } from "./board";
import { StudentTile } from "./StudentTile";

/** A lesson that is already larger than this opens with compact tiles. */
const ROOMY_UP_TO = 60;

interface Props {
  board: Board;
  settings: ResolvedSettings;
  onOpen: (student: LiveStudent) => void;
  children: ComponentChildren;
}

export function Tiles({ board, settings, onOpen, children }: Props) {
  const words = lessonText.live;
  const students = board.students.value;
  const [search, setSearch] = useState("");
  const [compact, setCompact] = useState(students.length > ROOMY_UP_TO);
  const simulated = students.filter((student) => student.tile.peek().simulated).length;
  const wanted = searchable(search.trim());
  const found = wanted ? students.filter((student) => searchable(student.tile.peek().name).includes(wanted)) : students;
  return (
    <section class="students stack">
      <div class="row spread">
        <div class="row">
          <h2>{text.students(students.length)}</h2>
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
        {found.map((student) => (
          <StudentTile
            key={student.id}
            student={student}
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
