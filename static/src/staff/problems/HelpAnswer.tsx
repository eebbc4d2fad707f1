import type { HelpNeed, HelpReason } from "../../protocol";
import { text } from "../../text/problems";
import { Answer } from "./Answer";

const words = text.help;

function describe(reason: HelpReason): string {
  switch (reason.type) {
    case "wheel_spinning":
      return words.spinning(reason.skill, reason.problems);
    case "stuck":
      return words.stuck(reason.mistakes, reason.hints, reason.seconds);
    case "likely_to_give_up":
      return words.giveUp(reason.probability, reason.seconds);
    case "struggling":
      return words.struggling(reason.problems, reason.of);
    case "slow":
      return words.slow(reason.seconds, reason.usual_seconds);
  }
}

export function HelpAnswer({ title, needs, most }: { title: string; needs: HelpNeed[]; most?: number }) {
  const shown = needs.slice(0, most);
  return (
    <Answer title={title}>
      <ol class="evidence">
        {shown.map(({ student, name, reasons }) => (
          <li key={student}>
            <strong>
              <bdi>{name}</bdi>
            </strong>
            {reasons.map((reason) => (
              <p key={reason.type} class="small muted">
                {describe(reason)}
              </p>
            ))}
          </li>
        ))}
      </ol>
      {needs.length === 0 && <p class="small muted">{words.none}</p>}
      {needs.length > shown.length && <p class="small muted">{words.more(needs.length - shown.length)}</p>}
    </Answer>
  );
}
