import { signal } from "@preact/signals";
import { stored } from "../net/stored";
import { text } from "../text/staff";

/** A class figure over fewer students than this tells too much about each of them to put on a shared screen. */
export const FEWEST_PRESENTED = 5;

// It holds for every window, and outlasts a reload and the lesson's end, since the screen may still be shared then.
const kept = stored<boolean>("localStorage", "presenting");
export const presenting = signal(kept.read() ?? false);
addEventListener("storage", () => (presenting.value = kept.read() ?? presenting.value));

/** Speech input can type a letter by accident, so the key can be turned off. */
export const presentKeyOff = stored<boolean>("localStorage", "present-key-off");

/** Whether a class figure that covers this many students may be on screen now. */
export const mayShow = (covered: number) => !presenting.value || covered >= FEWEST_PRESENTED;

export function togglePresenting() {
  presenting.value = !presenting.value;
  kept.write(presenting.value);
}

const TAKES_LETTERS = "input:not([type=checkbox], [type=radio], [type=range]), select, textarea";

/** In this window, or in the one that floats above the call. */
export function listenForPresentKey(view: Window = window) {
  const onKey = (event: KeyboardEvent) => {
    const typing = (event.target as Partial<Element>).matches?.(TAKES_LETTERS);
    const plain = !event.ctrlKey && !event.metaKey && !event.altKey && !event.repeat;
    // On a keyboard without Latin letters, the key in the same place serves.
    const letter = /^[a-z]$/i.test(event.key) ? event.key.toUpperCase() : event.code.replace("Key", "");
    if (letter === text.presenting.key && plain && !typing && !presentKeyOff.read()) togglePresenting();
  };
  view.addEventListener("keydown", onKey);
  return () => view.removeEventListener("keydown", onKey);
}
