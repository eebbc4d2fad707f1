import { useEffect, useState } from "preact/hooks";
import { Link } from "../../net/link";
import type { LessonId, ToTeacher } from "../../protocol";
import { Board } from "./board";

/** `onChange` is called when the lesson may have ended, or the sign-in run out: a refused socket does not say why. */
export function useBoard(lesson: LessonId, onChange: () => void) {
  const [board] = useState(() => new Board());
  const [stale, setStale] = useState(false);

  useEffect(() => {
    const link = new Link<ToTeacher>(`/lessons/${lesson}/socket`, {
      received(message) {
        setStale(false);
        if (message.type === "snapshot") board.replace(message);
        else if (message.type === "delta") board.apply(message);
        else onChange();
      },
      dropped() {
        setStale(true);
        onChange();
      },
    });
    return () => link.close();
  }, [board, lesson, onChange]);

  useEffect(() => {
    // "For how long" stands still while nothing is known.
    const timer = stale ? undefined : setInterval(() => board.tick(), 1000);
    return () => clearInterval(timer);
  }, [board, stale]);

  return { board, stale };
}
