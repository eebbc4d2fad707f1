import { ListChecks, Pencil, Plus } from "lucide-preact";
import { useState } from "preact/hooks";
import { api } from "../../net/api";
import { useResource } from "../../net/useResource";
import type { QuestionSet } from "../../protocol";
import "../../styles/problems.css";
import { text } from "../../text/problems";
import { Button, Empty, Loaded, RemoveButton } from "../../ui";
import { PageHeader } from "../PageHeader";
import { SetEditor } from "./SetEditor";

export function QuestionSetsPage() {
  const words = text.sets;
  const sets = useResource("/question-sets");
  const [editing, setEditing] = useState<{ set?: QuestionSet }>();

  async function remove({ id }: QuestionSet) {
    await api("DELETE", "/question-sets/{id}", { id });
    sets.reload();
  }

  function done() {
    setEditing(undefined);
    sets.reload();
  }

  if (editing) {
    return (
      <div class="page narrow stack loose">
        <PageHeader title={editing.set?.title ?? words.add} />
        <SetEditor set={editing.set} onDone={done} />
      </div>
    );
  }
  return (
    <div class="page narrow stack loose">
      <PageHeader title={words.title} lead={words.lead}>
        <Button look="primary" icon={Plus} onClick={() => setEditing({})}>
          {words.add}
        </Button>
      </PageHeader>
      <Loaded from={sets} empty={<Empty icon={ListChecks} title={words.emptyTitle} body={words.emptyBody} />}>
        {(list) => (
          <ul class="card evidence">
            {list.map((set) => (
              <li key={set.id} class="row spread">
                <div class="stack tight">
                  <strong dir="auto">{set.title}</strong>
                  <span class="small muted">{words.questions(set.questions.length)}</span>
                </div>
                <div class="row">
                  <Button icon={Pencil} aria-label={words.editNamed(set.title)} onClick={() => setEditing({ set })}>
                    {words.edit}
                  </Button>
                  <RemoveButton
                    label={words.remove}
                    aria-label={words.removeNamed(set.title)}
                    title={words.removeNamed(set.title)}
                    onSubmit={() => remove(set)}
                    warning={words.removeBody(set.title)}
                  />
                </div>
              </li>
            ))}
          </ul>
        )}
      </Loaded>
    </div>
  );
}
