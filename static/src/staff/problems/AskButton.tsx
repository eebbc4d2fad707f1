import { MessageCircleQuestion } from "lucide-preact";
import { api } from "../../net/api";
import { presenting } from "../../net/presenting";
import { useResource } from "../../net/useResource";
import { LETTERS } from "../../problems/letters";
import { Maths } from "../../problems/Maths";
import type { LessonId, Question, QuestionSet } from "../../protocol";
import "../../styles/problems.css";
import { common } from "../../text/common";
import { text } from "../../text/problems";
import { Button, Dialog, DialogButton, Field, Form, Loaded, Notice, Submit } from "../../ui";

const words = text.ask;
const SPOKEN = LETTERS.slice(0, 4);

type Send = (questions: Question[]) => Promise<void>;

function Spoken({ send }: { send: Send }) {
  const choices = SPOKEN.map(() => "");
  return (
    <Form
      onSubmit={(value) => send([{ prompt: "", choices, answers: [value("right")], hints: [], skill: value("skill") }])}
    >
      <div class="stack tight">
        <h3>{words.spoken}</h3>
        <p class="small muted">{words.spokenBody}</p>
      </div>
      {presenting.value && <Notice>{words.shared}</Notice>}
      <Field
        name="skill"
        label={words.skill}
        required={false}
        autocomplete="off"
        // Enter would press the first button, and so declare A right.
        onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
      />
      <div class="row">
        {SPOKEN.map((letter) => (
          <Submit key={letter} name="right" value={letter}>
            {words.right(letter)}
          </Submit>
        ))}
      </div>
    </Form>
  );
}

function Prepared({ set: { title, questions }, send }: { set: QuestionSet; send: Send }) {
  const chosen = (place: string) => questions.filter((_, other) => !place || String(other) === place);
  return (
    <Form onSubmit={(value) => send(chosen(value("place")))}>
      <div class="stack tight">
        <div class="row spread">
          <strong dir="auto">{title}</strong>
          <Submit look={undefined} aria-label={`${words.sendAll(questions.length)}: ${title}`}>
            {words.sendAll(questions.length)}
          </Submit>
        </div>
        {questions.length > 1 && (
          <details class="small">
            <summary>{words.pick}</summary>
            {questions.map(({ prompt }, place) => (
              <div key={place} class="pick-question">
                <Maths>{prompt}</Maths>
                <Submit look="quiet" name="place" value={place} aria-label={words.sendOne(place + 1)}>
                  {words.send}
                </Submit>
              </div>
            ))}
          </details>
        )}
      </div>
    </Form>
  );
}

function AskDialog({ lesson, onClose }: { lesson: LessonId; onClose: () => void }) {
  const sets = useResource("/question-sets");

  async function send(questions: Question[]) {
    await api("POST", "/lessons/{id}/questions", { id: lesson, body: { questions } });
    onClose();
  }

  return (
    <Dialog title={words.button} onClose={onClose}>
      <Spoken send={send} />
      <h3>{words.prepared}</h3>
      <Loaded from={sets}>
        {(list) => (
          <>
            {list.length === 0 && <p class="small muted">{words.noSets}</p>}
            {list.map((set) => (
              <Prepared key={set.id} set={set} send={send} />
            ))}
          </>
        )}
      </Loaded>
      <div class="row spread">
        <a href="/questions">{words.manage}</a>
        <Button onClick={onClose}>{common.cancel}</Button>
      </div>
    </Dialog>
  );
}

export function AskButton({ lesson }: { lesson: LessonId }) {
  return (
    <DialogButton look="quiet" icon={MessageCircleQuestion} label={words.button}>
      {(close) => <AskDialog lesson={lesson} onClose={close} />}
    </DialogButton>
  );
}
