import { CircleCheck } from "lucide-preact";
import { lessonText } from "../../text/lesson";
import { Badge } from "../../ui/Badge";
import type { Board } from "./board";
import { NeedsMeItem } from "./NeedsMeItem";

export function NeedsMe({ board }: { board: Board }) {
  const words = lessonText.live;
  const flagged = board.flagged.value;
  return (
    <section class="card needs-me" aria-labelledby="needs-me">
      <div class="row">
        <h2 id="needs-me">{words.needsMe}</h2>
        {flagged.length > 0 && <Badge>{flagged.length}</Badge>}
        {/* A screen reader may be heard in the call, so it is given no name unasked. */}
        <span class="visually-hidden" role="status">
          {words.announce(flagged.length)}
        </span>
      </div>
      {flagged.length === 0 ? (
        <div class="all-clear">
          <span class="emblem" data-tone="good">
            <CircleCheck />
          </span>
          <strong>{words.nobody}</strong>
          <p class="small muted">{words.nobodyBody}</p>
        </div>
      ) : (
        <ol>
          {flagged.map(({ seat, flag }) => (
            <NeedsMeItem key={seat.id} seat={seat} flag={flag} board={board} />
          ))}
        </ol>
      )}
      <p class="small muted cue">{words.cue}</p>
    </section>
  );
}
