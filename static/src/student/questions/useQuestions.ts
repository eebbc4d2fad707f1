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
    // The tab may have been left between the render and now.
    follow();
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
  function inTurn(request: () => Promise<OwnQuestions>) {
    const done = queue.current.then(async () => setOwn(await request()));
    queue.current = done.catch(() => undefined);
    return done;
  }
  const act = (id: QuestionId, body: QuestionAction) =>
    inTurn(() => api("POST", "/me/questions/{id}", { id, body, secret }));
  const read = () => inTurn(() => api("GET", "/me/questions", { secret }));
  const retry = () => setTimeout(() => setFailures((last) => last + 1), RETRY_MS);

  useEffect(() => void read().catch(retry), [secret, changes, failures, visible]);

  const unseen = own?.shown ? null : own?.next;
  useEffect(() => {
    if (unseen && visible) act(unseen, { type: "see" }).catch(retry);
  }, [unseen, visible, failures]);
  useEffect(() => {
    if (unseen) catchAttention(text.arrived);
  }, [unseen]);

  return { own, act };
}
