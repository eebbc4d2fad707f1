import type { ClipEvent } from "../../protocol";
import { clock } from "../../text/format";
import { text } from "../../text/studies";

/** The latest event up to `now` is in bold. */
export function Events({ events, now }: { events: ClipEvent[]; now: number }) {
  const words = text.rater;
  const latest = events.filter((event) => event.at_ms <= now).at(-1);
  return (
    <section class="stack tight">
      <h2>{words.events}</h2>
      {events.length === 0 && <p class="small muted">{words.noEvents}</p>}
      <ol class="study-events small">
        {events.map((event, index) => (
          <li key={index} aria-current={event === latest}>
            <span class="muted">{event.at_ms < 0 ? words.before(clock(-event.at_ms)) : clock(event.at_ms)}</span>
            {[words.steps[event.step], event.skill].filter(Boolean).join(" · ")}
          </li>
        ))}
      </ol>
    </section>
  );
}
