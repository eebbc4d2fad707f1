import { useEffect, useState } from "preact/hooks";
import { Link } from "../../net/link";
import { address } from "../../net/routes";
import type { LessonId } from "../../protocol";
import { useInterval } from "../../ui";
import { watchForAlerts } from "./alerts";
import { Board } from "./board";

/** `onChange` is called when the lesson may have ended, or the sign-in run out: a refused socket does not say why. */
export function useBoard(lesson: LessonId, onChange: () => void) {
  const [board] = useState(() => new Board(lesson));
  const stale = board.stale.value;

  useEffect(() => {
    const link = new Link(address("/lessons/{id}/socket", { id: lesson }), {
      received(message) {
        board.stale.value = false;
        if (message.type === "snapshot") board.replace(message);
        else if (message.type === "delta") board.apply(message);
        else onChange();
      },
      dropped() {
        board.stale.value = true;
        onChange();
      },
    });
    return () => link.close();
  }, [board, lesson, onChange]);

  // "For how long" stands still while nothing is known.
  useInterval(() => board.tick(), 1000, !stale);

  useEffect(() => watchForAlerts(board), [board]);

  return board;
}
