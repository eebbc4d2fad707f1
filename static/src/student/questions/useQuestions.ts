import { useEffect, useRef, useState } from "preact/hooks";
import { api } from "../../net/api";
import type { OwnQuestions, QuestionAction, QuestionId } from "../../protocol";
import { text } from "../../text/questions";
import { catchAttention } from "../attention";

const RETRY_MS = 3000;

function useVisible() {
  const [visible, setVisible] = useState(!document.hidden);
  useEffect(() => {
    const follow = () => setVisible(!document.hidden);
    document.addEventListener("visibilitychange", follow);
    return () => document.removeEventListener("visibilitychange", follow);
  }, []);
  return visible;
}

/** `changes` rises when the teacher sends or closes questions. A question is fetched only once it can be seen. */
export function useQuestions(secret: string, changes: number) {
  const [own, setOwn] = useState<OwnQuestions>();
  const [failures, setFailures] = useState(0);
  const queue = useRef<Promise<unknown>>(Promise.resolve());
  const visible = useVisible();

  /** One at a time, so that an older answer never replaces a newer one. */
  function request(method: "GET" | "POST", path: string, body?: QuestionAction) {
    const done = queue.current.then(async () => setOwn(await api<OwnQuestions>(method, path, body, secret)));
    queue.current = done.catch(() => undefined);
    return done;
  }
  const act = (id: QuestionId, action: QuestionAction) => request("POST", `/me/questions/${id}`, action);
  const retry = () => setTimeout(() => setFailures((last) => last + 1), RETRY_MS);

  useEffect(() => void request("GET", "/me/questions").catch(retry), [secret, changes, failures, visible]);

  const unseen = own?.shown ? null : own?.next;
  useEffect(() => {
    if (unseen && visible) act(unseen, { type: "see" }).catch(retry);
  }, [unseen, visible, failures]);
  useEffect(() => {
    if (unseen) catchAttention(text.arrived);
  }, [unseen]);

  return { own, act };
}
