import type { ReadonlySignal } from "@preact/signals";
import { X } from "lucide-preact";
import { useEffect, useRef } from "preact/hooks";
import { api } from "../../net/api";
import { useResource } from "../../net/useResource";
import type { Activity, LessonId, LessonProblems } from "../../protocol";
import { text } from "../../text/problems";
import { Form } from "../../ui/Form";
import { Notice } from "../../ui/Notice";
import { Submit } from "../../ui/Submit";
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
  const { data, error, reload } = useResource<LessonProblems>(`/lessons/${lesson}/problems`);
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
    await api("DELETE", `/lessons/${lesson}/questions`);
    reload();
  }

  if (!data) return null;
  const asking = data.questions.some((question) => question.open);
  return (
    <LessonAnswers problems={data} live startFolded={!asking && activity !== "exercise"}>
      {error && <Notice tone="amber">{error.message}</Notice>}
      {asking && (
        <Form onSubmit={close}>
          <Submit look="quiet" icon={X}>
            {text.asked.close}
          </Submit>
        </Form>
      )}
    </LessonAnswers>
  );
}
