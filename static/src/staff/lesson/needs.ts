import { Hand } from "lucide-preact";
import type { RaisedFlag } from "../../protocol";
import { byUrgency, type Description, describeFlag } from "../../readings/describe";
import { lessonText } from "../../text/lesson";
import type { LiveStudent } from "./board";

/** One reason for the teacher to turn to a student. Without a flag, it is a raised hand. */
export interface Need extends Description {
  student: LiveStudent;
  flag?: RaisedFlag;
  sinceMs: number;
  acknowledged: boolean;
}

export const HELP: Description = { label: lessonText.needs.help, icon: Hand, tone: "good" };

export function needOf(student: LiveStudent): Need | undefined {
  const { help_since_ms, acknowledged_ms } = student.followUp.value;
  const flag = student.flag.value;
  if (help_since_ms !== null) return { ...HELP, student, sinceMs: help_since_ms, acknowledged: false };
  const acknowledged = flag !== undefined && acknowledged_ms !== null && flag.raised_ms <= acknowledged_ms;
  return flag && { ...describeFlag(flag), student, flag, sinceMs: flag.raised_ms, acknowledged };
}

/** Raised hands first, then flags by urgency, and last those that the teacher has seen. */
export function needsOf(students: LiveStudent[]): Need[] {
  const within = (one: Need, other: Need) =>
    one.flag && other.flag ? byUrgency(one.flag, other.flag) : one.sinceMs - other.sinceMs;
  const rank = ({ flag, acknowledged }: Need) => (acknowledged ? 2 : flag ? 1 : 0);
  return students
    .flatMap((student) => needOf(student) ?? [])
    .sort((one, other) => rank(one) - rank(other) || within(one, other));
}

/** While the whole class dips, one cue stands for these. */
export const isPartOfDip = ({ flag }: Need) => flag?.kind === "low_engagement";
