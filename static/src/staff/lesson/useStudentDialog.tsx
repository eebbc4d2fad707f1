import { useState } from "preact/hooks";
import { presenting } from "../../net/presenting";
import type { Board, LiveStudent } from "./board";
import { StudentDialog } from "./StudentDialog";

/** The dialog goes when presenting starts, and when its student is erased. */
export function useStudentDialog(board: Board) {
  const [student, open] = useState<LiveStudent>();
  const settings = board.settings.value;
  const shown = student && settings && !presenting.value && board.students.value.includes(student);
  const dialog = shown && (
    <StudentDialog student={student} board={board} settings={settings} onClose={() => open(undefined)} />
  );
  return { open, dialog };
}
