import { count } from "./format";

export const text = {
  title: (number: number, of: number) => (of > 1 ? `Question ${number} of ${of}` : "Question"),
  arrived: "Your teacher has a question",
  spoken: "Answer the question that your teacher asked.",
  answer: "Your answer",
  check: "Check",
  hint: "Show a hint",
  hintNumber: (number: number) => `Hint ${number}`,
  skip: "Skip",
  next: "Next question",
  wrong: (answer: string) => `“${answer}” is not it. Try again.`,
  solved: "That’s right",
  skipped: "Skipped",
  allDone: "That was the last one.",
  seenByTeacher: "Your teacher sees your answers.",
  own: (total: number, skipped: number, guessed: number, gaveUp: number) =>
    `Problems kept: ${count(total, "problem", "problems")}, of which you skipped ${skipped}, solved ${guessed} after ` +
    `several tries and left ${gaveUp} unsolved.`,
};
