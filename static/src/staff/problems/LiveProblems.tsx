import type { ReadonlySignal } from "@preact/signals";
import { X } from "lucide-preact";
import { useEffect, useRef } from "preact/hooks";
import { api } from "../../net/api";
import { useResource } from "../../net/useResource";
import type { Activity, LessonId } from "../../protocol";
import { text } from "../../text/problems";
import { ActionButton, Notice } from "../../ui";
import { LessonAnswers } from "./LessonAnswers";

/** The least time between an answer and the next request. */
const PAUSE_MS = 1000;
/** With no news, time on a problem still runs on. */
const STALE_MS = 10_000;

interface Props {
  lesson: LessonId;
  /** It rises whenever the lesson's problems change. */
  changes: ReadonlySignal<number>;
  activity?: Activity;
}

export function LiveProblems({ lesson, changes, activity }: Props) {
  const { data, error, reload } = useResource("/lessons/{id}/problems", { id: lesson });
  const asked = useRef(changes.peek());
  useEffect(() => {
    if (!data && !error) return;
    const answered = Date.now();
    const timer = setInterval(() => {
      if (changes.peek() === asked.current && Date.now() - answered < STALE_MS) return;
      clearInterval(timer);
      asked.current = changes.peek();
      reload();
    }, PAUSE_MS);
    return () => clearInterval(timer);
  }, [data, error]);

  async function close() {
    await api("DELETE", "/lessons/{id}/questions", { id: lesson });
    reload();
  }

  if (!data) return null;
  const asking = data.questions.some((question) => question.open);
  return (
    <LessonAnswers problems={data} live startFolded={!asking && activity !== "exercise"}>
      {error && <Notice tone="amber">{error.message}</Notice>}
      {asking && (
        <ActionButton look="quiet" icon={X} run={close}>
          {text.asked.close}
        </ActionButton>
      )}
    </LessonAnswers>
  );
}
