import { CircleCheck, CircleDashed, RotateCcw } from "lucide-preact";
import { FEWEST_PRESENTED, presenting } from "../../net/presenting";
import type { TopicStanding } from "../../protocol";
import { text } from "../../text/problems";
import { Badge } from "../../ui";
import { Answer } from "./Answer";

const LOOKS = {
  ready: { tone: "good", icon: CircleCheck },
  not_yet: { tone: "amber", icon: RotateCcw },
  waiting: { tone: "grey", icon: CircleDashed },
} as const;

function Topic({ topic: { skill, question, readiness, standing } }: { topic: TopicStanding }) {
  const words = text.ready;
  const { got_it, not_yet, working, unseen } = standing;
  const seen = got_it + not_yet + working;
  const evidence = [
    words.gotIt(got_it, seen),
    working > 0 && words.working(working),
    unseen > 0 && words.unseen(unseen),
  ];
  return (
    <li class="stack tight">
      <div class="row spread">
        <strong dir="auto">{skill ?? (question ? words.question(question) : words.noSkill)}</strong>
        <Badge {...LOOKS[readiness]}>{words.verdicts[readiness]}</Badge>
      </div>
      <p class="small muted">{evidence.filter(Boolean).join(" · ")}</p>
    </li>
  );
}

export function ReadyAnswer({ topics }: { topics: TopicStanding[] }) {
  return (
    <Answer title={text.ready.title}>
      <ul class="evidence">
        {topics.map((topic) => (
          <Topic key={`${topic.skill ?? ""} ${topic.question ?? ""}`} topic={topic} />
        ))}
      </ul>
      <p class="small muted">
        {topics.length > 0 ? text.ready.rule : !presenting.value && text.ready.none}{" "}
        {presenting.value && text.ready.tooFew(FEWEST_PRESENTED)}
      </p>
    </Answer>
  );
}
