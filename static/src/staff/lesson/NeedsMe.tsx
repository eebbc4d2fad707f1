import { CircleCheck } from "lucide-preact";
import { useAction } from "../../net/useAction";
import { lessonText } from "../../text/lesson";
import { Badge, Notice } from "../../ui";
import { act } from "./actions";
import type { Board, LiveStudent } from "./board";
import { DipCue } from "./DipCue";
import { isPartOfDip, type Need } from "./needs";
import { NeedsMeItem } from "./NeedsMeItem";

export function NeedsMe({ board, onOpen }: { board: Board; onOpen: (student: LiveStudent) => void }) {
  const words = lessonText.live;
  const { run, refusal } = useAction();
  const dipping = board.dipping.value;
  const totalsOnly = board.settings.value?.totals_only;
  const needs = board.needs.value.filter((need) => !(dipping && isPartOfDip(need)));
  const inDip = dipping ? board.needs.value.filter(isPartOfDip) : [];
  const waiting = needs.filter((need) => !need.acknowledged).length;
  const list = (listed: Need[]) => (
    <ol>
      {listed.map((need) => (
        <NeedsMeItem
          key={need.student.id}
          need={need}
          board={board}
          onOpen={() => onOpen(need.student)}
          onAcknowledge={() => run(act(board.lesson, { type: "acknowledge", student: need.student.id }))}
        />
      ))}
    </ol>
  );
  return (
    <section class="card needs-me" aria-labelledby="needs-me">
      <div class="row">
        <h2 id="needs-me">{words.needsMe}</h2>
        {waiting > 0 && <Badge>{waiting}</Badge>}
        {/* A screen reader may be heard in the call, so it is given no name unasked. */}
        <span class="visually-hidden" role="status">
          {dipping ? lessonText.needs.dipTitle : words.announce(waiting)}
        </span>
      </div>
      {refusal && <Notice tone="red">{refusal}</Notice>}
      {needs.length === 0 && !dipping ? (
        <div class="all-clear">
          <span class="emblem" data-tone="good">
            <CircleCheck />
          </span>
          <strong>{totalsOnly ? lessonText.needs.noHands : words.nobody}</strong>
          <p class="small muted">{totalsOnly ? lessonText.needs.totalsOnly : words.nobodyBody}</p>
        </div>
      ) : (
        <div class="needs">
          {dipping && <DipCue board={board}>{inDip.length > 0 && list(inDip)}</DipCue>}
          {needs.length > 0 && list(needs)}
        </div>
      )}
      <p class="small muted cue">{words.cue}</p>
    </section>
  );
}
