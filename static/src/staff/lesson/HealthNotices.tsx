import type { ReadonlySignal } from "@preact/signals";
import { WifiOff } from "lucide-preact";
import type { Health } from "../../protocol";
import { lessonText } from "../../text/lesson";
import { Notice } from "../../ui";

export function HealthNotices({ health, stale }: { health: ReadonlySignal<Health | undefined>; stale: boolean }) {
  const words = lessonText.live;
  const saving = health.value?.saving ?? "ok";
  if (stale) {
    return (
      <Notice tone="amber" icon={WifiOff} title={words.reconnectingTitle}>
        {words.reconnectingBody}
      </Notice>
    );
  }
  if (health.value?.stale) {
    return (
      <Notice tone="amber" icon={WifiOff} title={words.othersUnheard.title}>
        {words.othersUnheard.body}
      </Notice>
    );
  }
  if (saving === "ok") return null;
  return (
    <Notice tone={saving === "losing" ? "red" : "amber"} title={words.saving[saving].title}>
      {words.saving[saving].body}
    </Notice>
  );
}
