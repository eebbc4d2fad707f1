import type { LabelScheme } from "../../protocol";
import { text } from "../../text/studies";

export interface LabelOption {
  /** Null is "cannot tell". */
  key: string | null;
  title: string;
  definition: string;
  shortcut: string;
}

/** Labels that are digits are their own keys. Others are numbered from 1. */
export function optionsOf({ labels }: LabelScheme): LabelOption[] {
  const digits = labels.every(({ key }) => /^\d$/.test(key));
  return [
    ...labels.map((label, index) => ({ ...label, shortcut: digits ? label.key : String(index + 1) })),
    { key: null, title: text.rater.cannotTell, definition: text.rater.cannotTellHelp, shortcut: "x" },
  ];
}

export const titleOf = (scheme: LabelScheme, key: string | null | undefined) =>
  optionsOf(scheme).find((option) => option.key === key)?.title ?? text.rater.unlabelled;

export interface Labelling {
  scheme: LabelScheme;
  /** A place in the scheme's questions. */
  question: number;
  labelOf: (question: number) => string | null | undefined;
  onQuestion: (question: number) => void;
  onLabel: (key: string | null) => void;
}

/** Acts on the keys that label, and on `more`. They work only inside the element, and leave its controls their own. */
export function handleKey(event: KeyboardEvent, labelling: Labelling, more: Record<string, () => void>) {
  const { scheme, question, onQuestion, onLabel } = labelling;
  const step = (by: number) => () => onQuestion((question + by + scheme.questions.length) % scheme.questions.length);
  const actions: Record<string, () => void> = { ...more, arrowup: step(-1), arrowdown: step(1) };
  for (const { key, shortcut } of optionsOf(scheme)) actions[shortcut] = () => onLabel(key);
  const { target, key } = event;
  const isOwn =
    target instanceof HTMLSelectElement || (target instanceof HTMLButtonElement && [" ", "Enter"].includes(key));
  const action = actions[key.toLowerCase()];
  if (!action || isOwn || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
}
