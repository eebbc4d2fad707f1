import { useState } from "preact/hooks";
import { presenting } from "../presenting";
import type { Board, Seat } from "./board";
import { StudentDialog } from "./StudentDialog";

/** The dialog goes when presenting starts, and when its student is erased. */
export function useStudentDialog(board: Board) {
  const [seat, open] = useState<Seat>();
  const settings = board.settings.value;
  const shown = seat && settings && !presenting.value && board.seats.value.includes(seat);
  const dialog = shown && (
    <StudentDialog seat={seat} board={board} settings={settings} onClose={() => open(undefined)} />
  );
  return { open, dialog };
}
