import type { ComponentChildren } from "preact";
import type { LessonProblems } from "../../protocol";
import "../../styles/problems.css";
import { text } from "../../text/problems";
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

/** So that the tiles stay in view. */
const MOST_LIVE = 3;

interface Props {
  problems: LessonProblems;
  live?: boolean;
  children?: ComponentChildren;
}

/** Nothing at all in a lesson with no problems. */
export function LessonAnswers({ problems, live, children }: Props) {
  const { outcomes, in_progress, topics, needs_help, spinning, students, nudges } = problems;
  const questions = problems.questions.filter((question) => !live || question.open);
  const most = live ? MOST_LIVE : undefined;
  if (topics.length === 0 && questions.length === 0) return null;
  const summary = [text.problems(total(outcomes)), in_progress > 0 && text.inProgress(in_progress)];
  return (
    <section class="stack" aria-labelledby="problems">
      <div class="row spread">
        <div class="row">
          <h2 id="problems">{text.title}</h2>
          <span class="small muted">{summary.filter(Boolean).join(" · ")}</span>
        </div>
        {children}
      </div>
      {!live && mayShow(students.length) && <OutcomeBar counts={outcomes} />}
      <div class="answers">
        {questions.length > 0 && (
          <Answer title={text.asked.title}>
            <div class="stack" data-capped={live} role="group" aria-label={text.asked.title} tabIndex={live ? 0 : undefined}>
              <QuestionResults questions={questions} />
            </div>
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
      {!presenting.value && students.length > 0 && <HabitsTable students={students} />}
    </section>
  );
}
