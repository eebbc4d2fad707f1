import { Download, Trash2 } from "lucide-preact";
import { api } from "../net/api";
import { useAction } from "../net/useAction";
import { useResource } from "../net/useResource";
import type { Mode } from "../protocol";
import { common } from "../text/common";
import { text } from "../text/student";
import { Button, Dialog, FormButton, Loaded, Notice } from "../ui";
import { OwnLessonItem } from "./OwnLessonItem";
import { OwnProblems } from "./questions/OwnProblems";

interface Props {
  secret: string;
  mode: Mode;
  onErased: () => void;
  onClose: () => void;
}

export function OwnDataDialog({ secret, mode, onErased, onClose }: Props) {
  const words = text.data;
  const data = useResource("/me", { secret });

  const { run, refusal } = useAction();

  async function download() {
    const json = JSON.stringify(await api("GET", "/me/export", { secret }), null, 2);
    const href = URL.createObjectURL(new Blob([json], { type: "application/json" }));
    Object.assign(document.createElement("a"), { href, download: "my-data.json" }).click();
    URL.revokeObjectURL(href);
  }

  async function erase() {
    await api("DELETE", "/me", { secret });
    onErased();
  }

  return (
    <Dialog title={words.title} onClose={onClose}>
      <Loaded from={data}>
        {({ name, lessons }) => (
          <>
            <p class="muted">{words.lead(name)}</p>
            {lessons.length === 0 && <p>{words.empty}</p>}
            <ul class="own-lessons">
              {lessons.map((lesson) => (
                <OwnLessonItem key={lesson.id} lesson={lesson} mode={mode} />
              ))}
            </ul>
            <OwnProblems secret={secret} />
          </>
        )}
      </Loaded>
      {refusal && <Notice tone="red">{refusal}</Notice>}
      <div class="row spread">
        <Button icon={Download} onClick={() => run(download())}>
          {words.download}
        </Button>
        <FormButton icon={Trash2} label={words.erase} title={words.eraseTitle} danger onSubmit={erase}>
          <p>{words.eraseBody}</p>
        </FormButton>
        <Button look="primary" autofocus onClick={onClose}>
          {common.close}
        </Button>
      </div>
    </Dialog>
  );
}
