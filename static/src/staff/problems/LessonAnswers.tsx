import { ChevronDown, ChevronUp, LifeBuoy } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { presenting } from "../../net/presenting";
import type { LessonProblems } from "../../protocol";
import "../../styles/problems.css";
import { text } from "../../text/problems";
import { Badge, Button } from "../../ui";
import { Answer, Scrolling } from "./Answer";
import { HabitsTable } from "./HabitsTable";
import { HelpAnswer } from "./HelpAnswer";
import { NudgeAnswer } from "./NudgeAnswer";
import { OutcomeBar } from "./OutcomeBar";
import { total } from "./outcomes";
import { QuestionResults } from "./QuestionResults";
import { ReadyAnswer } from "./ReadyAnswer";
import { SpinningAnswer } from "./SpinningAnswer";

const MOST_LIVE = 5;

interface Props {
  problems: LessonProblems;
  live?: boolean;
  /** Until the teacher says otherwise. */
  startFolded?: boolean;
  children?: ComponentChildren;
}

/** Nothing at all in a lesson with no problems. */
export function LessonAnswers({ problems, live = false, startFolded = false, children }: Props) {
  const [choice, setFolded] = useState<boolean>();
  const folded = choice ?? startFolded;
  const { outcomes, in_progress, topics, needs_help, spinning, students, nudges } = problems;
  const questions = problems.questions.filter((question) => !live || question.open);
  const most = live ? MOST_LIVE : undefined;
  if (topics.length === 0 && questions.length === 0) return null;
  const summary = [
    total(outcomes) > 0 && text.problems(total(outcomes)),
    in_progress > 0 && (live ? text.inProgress : text.unfinished)(in_progress),
  ];
  return (
    <section class="stack problems" aria-labelledby="problems">
      <div class="row spread">
        <div class="row">
          <h2 id="problems">{text.title}</h2>
          <span class="small muted">{summary.filter(Boolean).join(" · ")}</span>
          {folded && !presenting.value && needs_help.length > 0 && (
            <Badge tone="amber" icon={LifeBuoy}>
              {text.needing(needs_help.length)}
            </Badge>
          )}
        </div>
        <div class="row">
          {children}
          {live && (
            <Button
              look="quiet"
              icon={folded ? ChevronDown : ChevronUp}
              aria-expanded={!folded}
              onClick={() => setFolded(!folded)}
            >
              {folded ? text.unfold : text.fold}
            </Button>
          )}
        </div>
      </div>
      {!live && total(outcomes) > 0 && <OutcomeBar counts={outcomes} />}
      <div class="answers" hidden={folded} data-live={live}>
        <Scrolling.Provider value={live}>
          {questions.length > 0 && (
            <Answer title={text.asked.title}>
              <QuestionResults questions={questions} />
            </Answer>
          )}
          <ReadyAnswer topics={topics.slice(0, most)} />
          {!presenting.value && (
            <>
              <HelpAnswer title={live ? text.help.title : text.help.titleAtEnd} needs={needs_help} most={most} />
              <SpinningAnswer spinning={spinning} most={most} />
            </>
          )}
          {nudges && <NudgeAnswer nudges={nudges} />}
        </Scrolling.Provider>{" "}
      </div>
      {!presenting.value && !folded && students.length > 0 && <HabitsTable students={students} />}
    </section>
  );
}
