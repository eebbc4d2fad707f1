import { ChevronDown, ChevronUp } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { LessonProblems } from "../../protocol";
import "../../styles/problems.css";
import { text } from "../../text/problems";
import { Button } from "../../ui/Button";
import { mayShow, presenting } from "../presenting";
import { Answer } from "./Answer";
import { HabitsTable } from "./HabitsTable";
import { HelpAnswer } from "./HelpAnswer";
import { NudgeAnswer } from "./NudgeAnswer";
import { OutcomeBar } from "./OutcomeBar";
import { total } from "./outcomes";
import { QuestionResults } from "./QuestionResults";
import { ReadyAnswer } from "./ReadyAnswer";
import { SpinningAnswer } from "./SpinningAnswer";

const MOST_LIVE = 5;
/** Live, its height never follows its length, so that news moves no tile. */
const SCROLLING = { "data-live": true, role: "group", "aria-label": text.answers, tabIndex: 0 } as const;

interface Props {
  problems: LessonProblems;
  live?: boolean;
  children?: ComponentChildren;
}

/** Nothing at all in a lesson with no problems. */
export function LessonAnswers({ problems, live, children }: Props) {
  const [folded, setFolded] = useState(false);
  const { outcomes, in_progress, topics, needs_help, spinning, students, nudges } = problems;
  const questions = problems.questions.filter((question) => !live || question.open);
  const most = live ? MOST_LIVE : undefined;
  if (topics.length === 0 && questions.length === 0) return null;
  const summary = [text.problems(total(outcomes)), in_progress > 0 && text.inProgress(in_progress)];
  return (
    <section class="stack problems" aria-labelledby="problems">
      <div class="row spread">
        <div class="row">
          <h2 id="problems">{text.title}</h2>
          <span class="small muted">{summary.filter(Boolean).join(" · ")}</span>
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
      {!live && mayShow(students.length) && <OutcomeBar counts={outcomes} />}
      <div class="answers" hidden={folded} {...(live && SCROLLING)}>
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
            {nudges && <NudgeAnswer nudges={nudges} />}
          </>
        )}
      </div>
      {!presenting.value && !folded && students.length > 0 && <HabitsTable students={students} />}
    </section>
  );
}
