import { effect } from "@preact/signals";
import { stored } from "../../net/stored";
import { lessonText } from "../../text/lesson";
import { chime, notify } from "../../ui";
import type { Board } from "./board";
import type { Need } from "./needs";

const QUIET_MS = 20_000;

export const alertChoices = stored<{ sound?: boolean; desktop?: boolean }>("localStorage", "alerts");

const isUrgent = ({ flag, acknowledged }: Need) => !acknowledged && (!flag || flag.kind === "low_engagement");

/** Alerts for a new raised hand, red flag or dip. One within 20 s of the last waits, and goes if it is dealt with. */
export function watchForAlerts(board: Board) {
  let known: Set<string> | undefined;
  let timer: number | undefined;
  let lastAt = -Infinity;

  function alert() {
    timer = undefined;
    const dipping = board.dipping.peek();
    if (!dipping && !board.needs.peek().some(isUrgent)) return;
    lastAt = performance.now();
    const { sound, desktop } = alertChoices.read() ?? {};
    if (sound) chime();
    if (desktop) notify(dipping ? lessonText.needs.dipTitle : lessonText.alerts.student);
  }

  const stop = effect(() => {
    if (!board.settings.value) return;
    const dipping = board.dipping.value;
    const urgent = board.needs.value.filter(isUrgent);
    const keyOf = ({ student, sinceMs }: Need) => `${student.id} ${sinceMs}`;
    const isNew = (key: string) => known !== undefined && !known.has(key);
    const hasNews = (dipping && isNew("dip")) || urgent.some((need) => isNew(keyOf(need)) && !(dipping && need.flag));
    known = new Set([...urgent.map(keyOf), ...(dipping ? ["dip"] : [])]);
    if (hasNews) timer ??= setTimeout(alert, Math.max(0, lastAt + QUIET_MS - performance.now()));
  });
  return () => {
    stop();
    clearTimeout(timer);
  };
}
