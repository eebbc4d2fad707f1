import { Check } from "lucide-preact";
import { presenting } from "../../net/presenting";
import { Maths } from "../../problems/Maths";
import type { AskedQuestion } from "../../protocol";
import { text } from "../../text/problems";

function FirstAnswers({ answers }: { answers: AskedQuestion["first_answers"] }) {
  const all = answers.reduce((sum, { students }) => sum + students, 0);
  return (
    <ul class="first-answers small" aria-label={text.asked.firstAnswers}>
      {answers.map(({ answer, right, students }) => (
        <li key={answer} data-tone={right ? "good" : "grey"}>
          <bdi class="truncate">{answer}</bdi>
          <span>{right && <Check role="img" aria-label={text.asked.right} />}</span>
          <span class="bar" style={{ width: `${(100 * students) / all}%` }} />
          <strong>{students}</strong>
        </li>
      ))}
    </ul>
  );
}

/** On a shared screen, the answers would give the right one away. */
export function QuestionResults({ questions }: { questions: AskedQuestion[] }) {
  const words = text.asked;
  return (
    <>
      <ol class="evidence">
        {questions.map(({ id, number, question, seen, solved, first_answers }) => (
          <li key={id} class="stack tight">
            <div class="row spread">
              <strong>{text.ready.question(number)}</strong>
              {seen > 0 && <span class="small muted">{words.progress(seen, solved)}</span>}
            </div>
            <p class="small">{question.prompt ? <Maths>{question.prompt}</Maths> : words.spoken}</p>
            {!presenting.value && first_answers.length > 0 && <FirstAnswers answers={first_answers} />}
          </li>
        ))}
      </ol>
      {presenting.value && <p class="small muted">{words.hidden}</p>}
    </>
  );
}
