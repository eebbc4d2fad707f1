import { Play } from "lucide-preact";
import { useLocation } from "preact-iso/router";
import { api } from "../../net/api";
import type { Class, Lesson, NewLesson } from "../../protocol";
import { text } from "../../text/staff";
import { Form } from "../../ui/Form";
import { Submit } from "../../ui/Submit";

export function StartButton({ group }: { group: Class }) {
  const { route } = useLocation();

  async function start() {
    const lesson = await api<Lesson>("POST", `/classes/${group.id}/lessons`, {} satisfies NewLesson);
    route(`/lessons/${lesson.id}`);
  }

  return group.running_lesson ? (
    <a class="button primary" href={`/lessons/${group.running_lesson}`}>
      {text.classes.open}
    </a>
  ) : (
    <Form onSubmit={start}>
      <Submit icon={Play}>{text.classes.start}</Submit>
    </Form>
  );
}
