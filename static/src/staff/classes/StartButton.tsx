import { Play } from "lucide-preact";
import { useLocation } from "preact-iso/router";
import { api } from "../../net/api";
import type { Class } from "../../protocol";
import { text } from "../../text/staff";
import { ActionButton } from "../../ui";

export function StartButton({ group }: { group: Class }) {
  const { route } = useLocation();

  async function start() {
    const lesson = await api("POST", "/classes/{id}/lessons", { id: group.id, body: {} });
    route(`/lessons/${lesson.id}`);
  }

  return group.running_lesson ? (
    <a class="button primary" href={`/lessons/${group.running_lesson}`}>
      {text.classes.open}
    </a>
  ) : (
    <ActionButton look="primary" icon={Play} run={start}>
      {text.classes.start}
    </ActionButton>
  );
}
