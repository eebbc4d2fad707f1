import { stored } from "../net/stored";
import { chime, notify } from "../ui";

const BLINK_MS = 1000;

export const silent = stored<boolean>("localStorage", "silent");

let stopBlinking: (() => void) | undefined;

/** Gets a page that is behind the video call noticed. `words` may be seen on a shared screen, so they are general. */
export function catchAttention(words: string) {
  if (!document.hidden && document.hasFocus()) return;
  if (!silent.read()) chime();
  notify(words);
  stopBlinking?.();
  const marked = `● ${words}`;
  let usual = document.title;
  const show = (on: boolean) => {
    if (document.title !== marked) usual = document.title;
    document.title = on ? marked : usual;
  };
  const timer = setInterval(() => show(document.title !== marked), BLINK_MS);
  const stop = () => {
    clearInterval(timer);
    removeEventListener("focus", stop);
    show(false);
  };
  show(true);
  addEventListener("focus", stop);
  stopBlinking = stop;
}
