// The one gate for class figures on a shared screen. Replies pass it before any component sees them.

import { signal } from "@preact/signals";
import type { CheckIns, ClassPoint, Figures, Lesson, Marker, NudgeEffect } from "../protocol";
import { keysOf } from "../ui";
import type { Reply, Route } from "./routes";
import { stored } from "./stored";

/** A class figure over fewer students than this tells too much about each of them to put on a shared screen. */
export const FEWEST_PRESENTED = 5;

// It holds for every window, and outlasts a reload and the lesson's end, since the screen may still be shared then.
const kept = stored<boolean>("localStorage", "presenting");
export const presenting = signal(kept.read() ?? false);
addEventListener("storage", () => (presenting.value = kept.read() ?? presenting.value));

export function togglePresenting() {
  presenting.value = !presenting.value;
  kept.write(presenting.value);
}

/** The figure, unless it covers too few students to be on screen now. */
export const gate = <T>(covered: number, figure: T) => (presenting.value && covered < FEWEST_PRESENTED ? null : figure);

const zeroed = <T extends object>(counts: T): T => Object.fromEntries(keysOf(counts).map((key) => [key, 0])) as T;
const noFigures = (figures: Figures): Figures => ({ ...zeroed(figures), mes: undefined, on_task_share: null });

export const gatePoints = <T extends Pick<ClassPoint, "covered">>(all: T[]) => all.filter((it) => gate(it.covered, it));

export const answersCounted = (it: CheckIns) => it.satisfied + it.confused + it.bored;
export const gateCheckIns = (it: CheckIns) => gate(answersCounted(it), it) ?? { ...it, satisfied: 0, confused: 0, bored: 0 };

const lesson = (it: Lesson) => gate(it.covered, it) ?? { ...it, figures: noFigures(it.figures) };
const marker = (it: Marker) => (it.type === "check_in" ? { ...it, answers: gateCheckIns(it.answers) } : it);

/** An arm covers no more students than it has draws, and a gain would give the control's share away. */
function nudges(arms: NudgeEffect[]) {
  const control = arms.find(({ kind }) => kind === null)?.draws ?? 0;
  const arm = (it: NudgeEffect) => ({
    ...it,
    share: gate(it.draws, it.share),
    gain: gate(Math.min(it.draws, control), it.gain),
  });
  return arms.flatMap((it) => gate(it.students, arm(it)) ?? []);
}

type Gates = { [R in Route<"GET">]?: (reply: Reply<"GET", R>) => Reply<"GET", R> };

/** A route whose reply says anywhere how many it covers must have a gate. A socket's messages pass it in `Board`. */
type Counted<T> = T extends { covered: number } | { answered: number } | { draws: number }
  ? true
  : T extends (infer Item)[]
    ? Counted<Item>
    : T extends object
      ? { [Key in keyof T]-?: Counted<T[Key]> }[keyof T]
      : never;
type MustPass = { [R in Route<"GET">]: true extends Counted<Reply<"GET", R>> ? R : never }[Route<"GET">];

const GATES: Gates & Record<Exclude<MustPass, `${string}/socket`>, unknown> = {
  "/lessons/{id}": lesson,
  "/lessons/{id}/markers": (markers) => markers.map(marker),
  "/lessons/{id}/report": (report) => ({
    ...report,
    lesson: lesson(report.lesson),
    line: gatePoints(report.line),
    low_points: gatePoints(report.low_points),
    markers: report.markers.map(marker),
    check_ins: gateCheckIns(report.check_ins),
    nudges: nudges(report.nudges),
  }),
  "/lessons/{id}/problems": (it) => ({
    ...(gate(it.students.length, it) ?? { ...it, outcomes: zeroed(it.outcomes), in_progress: 0 }),
    topics: it.topics.filter(({ standing: { got_it, not_yet, working } }) => gate(got_it + not_yet + working, true)),
    questions: it.questions.map((asked) => gate(asked.seen, asked) ?? { ...asked, seen: 0, solved: 0 }),
    // Either of the two arms may be one student's.
    nudges: gate(1, it.nudges),
  }),
  "/classes/{id}/lessons": (lessons) => lessons.map(lesson),
  "/classes/{id}/trends": (trends) => ({ ...trends, lessons: trends.lessons.map(lesson) }),
  "/classes/{id}/nudges": nudges,
  "/outcome-models": (it) => {
    const chart = it?.action_units;
    if (!chart) return it;
    return {
      ...it,
      action_units: { ...chart, outcomes: chart.outcomes.filter(({ students }) => gate(students, true)) },
    };
  },
};

export const gateReply = <R extends Route<"GET">>(route: R, reply: Reply<"GET", R>) =>
  (GATES as Gates)[route]?.(reply) ?? reply;
