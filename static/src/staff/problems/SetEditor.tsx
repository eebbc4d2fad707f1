import { Plus } from "lucide-preact";
import { useState } from "preact/hooks";
import { api } from "../../net/api";
import type { Question, QuestionSet, QuestionSetDraft } from "../../protocol";
import { common } from "../../text/common";
import { text } from "../../text/problems";
import { Button, Field, Form, Submit } from "../../ui";
import { QuestionEditor } from "./QuestionEditor";

const blank = (skill: string | null): Question => ({ prompt: "", choices: [], answers: [""], hints: [], skill });

export function SetEditor({ set, onDone }: { set?: QuestionSet; onDone: () => void }) {
  const words = text.sets;
  const [title, setTitle] = useState(set?.title ?? "");
  const [questions, setQuestions] = useState(set?.questions ?? [blank(null)]);

  async function save() {
    const body: QuestionSetDraft = { title, questions };
    await (set ? api("PUT", "/question-sets/{id}", { id: set.id, body }) : api("POST", "/question-sets", { body }));
    onDone();
  }

  return (
    <Form onSubmit={save}>
      <Field
        name="title"
        label={words.name}
        value={title}
        autocomplete="off"
        onInput={(event) => setTitle(event.currentTarget.value)}
      />
      {questions.map((question, place) => (
        <QuestionEditor
          key={place}
          place={place}
          question={question}
          onChange={(changed) => setQuestions(questions.with(place, changed))}
          onRemove={questions.length > 1 ? () => setQuestions(questions.toSpliced(place, 1)) : undefined}
        />
      ))}
      <div class="row spread">
        <Button icon={Plus} onClick={() => setQuestions([...questions, blank(questions.at(-1)?.skill ?? null)])}>
          {words.addQuestion}
        </Button>
        <div class="row">
          <Button onClick={onDone}>{common.cancel}</Button>
          <Submit>{words.save}</Submit>
        </div>
      </div>
    </Form>
  );
}
