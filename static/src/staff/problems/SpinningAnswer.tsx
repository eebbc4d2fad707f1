import { Check, X } from "lucide-preact";
import type { WheelSpin } from "../../protocol";
import { text } from "../../text/problems";
import { Answer } from "./Answer";

export function SpinningAnswer({ spinning, most }: { spinning: WheelSpin[]; most?: number }) {
  const words = text.spinning;
  const shown = spinning.slice(0, most);
  return (
    <Answer title={words.title}>
      <ul class="evidence">
        {shown.map(({ student, name, skill, latest }) => (
          <li key={student + skill} class="stack tight">
            <p>
              <strong>
                <bdi>{name}</bdi>
              </strong>{" "}
              <bdi class="small muted">{skill}</bdi>
            </p>
            <div
              class="marks"
              role="img"
              aria-label={words.marks(latest.filter((it) => it.clean).length, latest.length)}
            >
              {latest.map(({ outcome, clean }, place) => (
                <span key={place} data-tone={clean ? "good" : "grey"} title={text.outcomes[outcome]}>
                  {clean ? <Check /> : <X />}
                </span>
              ))}
            </div>
          </li>
        ))}
      </ul>
      {spinning.length === 0 && <p class="small muted">{words.none}</p>}
      {spinning.length > shown.length && <p class="small muted">{text.help.more(spinning.length - shown.length)}</p>}
    </Answer>
  );
}
