import { Hand } from "lucide-preact";
import type { RaisedFlag } from "../../protocol";
import { byUrgency, type Description, describeFlag } from "../../readings/describe";
import { lessonText } from "../../text/lesson";
import type { Seat } from "./board";

/** One reason for the teacher to turn to a student. Without a flag, it is a raised hand. */
export interface Need extends Description {
  seat: Seat;
  flag?: RaisedFlag;
  sinceMs: number;
  seen: boolean;
}

export const HELP: Description = { label: lessonText.needs.help, icon: Hand, tone: "good" };

export function needOf(seat: Seat): Need | undefined {
  const { help_since_ms, acknowledged_ms } = seat.care.value;
  const flag = seat.flag.value;
  if (help_since_ms !== null) return { ...HELP, seat, sinceMs: help_since_ms, seen: false };
  const seen = flag !== undefined && acknowledged_ms !== null && flag.raised_ms <= acknowledged_ms;
  return flag && { ...describeFlag(flag), seat, flag, sinceMs: flag.raised_ms, seen };
}

/** Raised hands first, then flags by urgency, and last those that the teacher has seen. */
export function needsOf(seats: Seat[]): Need[] {
  const within = (one: Need, other: Need) =>
    one.flag && other.flag ? byUrgency(one.flag, other.flag) : one.sinceMs - other.sinceMs;
  const rank = ({ flag, seen }: Need) => (seen ? 2 : flag ? 1 : 0);
  return seats
    .flatMap((seat) => needOf(seat) ?? [])
    .sort((one, other) => rank(one) - rank(other) || within(one, other));
}

/** While the whole class dips, one cue stands for these. */
export const isPartOfDip = ({ flag }: Need) => flag?.kind === "low_engagement";
