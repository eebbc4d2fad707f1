import { togglePresenting } from "../net/presenting";
import { stored } from "../net/stored";
import { text } from "../text/staff";

/** Speech input can type a letter by accident, so the key can be turned off. */
export const presentKeyOff = stored<boolean>("localStorage", "present-key-off");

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
