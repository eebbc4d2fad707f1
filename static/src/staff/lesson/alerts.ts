import { effect } from "@preact/signals";
import { stored } from "../../net/stored";
import { lessonText } from "../../text/lesson";
import { chime, notify } from "../../ui/alerts";
import type { Board } from "./board";

const QUIET_MS = 20_000;

export const alertChoices = stored<{ sound?: boolean; desktop?: boolean }>("localStorage", "alerts");

/** Alerts once for each new raised hand, red flag or dip, and not more often than every 20 s. */
export function watchForAlerts(board: Board) {
  let known: Set<string> | undefined;
  let lastAt = -Infinity;
  return effect(() => {
    if (!board.settings.value) return;
    const dipping = board.dipping.value;
    const urgent = board.needs.value.filter(({ flag, seen }) => !seen && (!flag || flag.kind === "low_engagement"));
    const keyOf = ({ seat, sinceMs }: (typeof urgent)[number]) => `${seat.id} ${sinceMs}`;
    const isNew = (key: string) => known !== undefined && !known.has(key);
    const newDip = dipping && isNew("dip");
    const newNeed = urgent.some((need) => isNew(keyOf(need)) && !(dipping && need.flag));
    known = new Set([...urgent.map(keyOf), ...(dipping ? ["dip"] : [])]);
    if (!(newDip || newNeed) || performance.now() < lastAt + QUIET_MS) return;
    lastAt = performance.now();
    const { sound, desktop } = alertChoices.read() ?? {};
    if (sound) chime();
    if (desktop) notify(newDip ? lessonText.needs.dipTitle : lessonText.alerts.student);
  });
}
