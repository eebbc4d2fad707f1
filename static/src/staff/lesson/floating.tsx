import { render } from "preact";
import { listenForPresentKey } from "../presentKey";
import type { Board } from "./board";
import { SmallView } from "./SmallView";

const SIZE = { width: 340, height: 520 };

interface PictureInPicture {
  window: Window | null;
  requestWindow: (size: typeof SIZE) => Promise<Window>;
}

const pictureInPicture = (window as { documentPictureInPicture?: PictureInPicture }).documentPictureInPicture;

export const canFloat = pictureInPicture !== undefined;

export const smallViewPath = (board: Board) => `/lessons/${board.lesson}?view=small`;

/** Above every other window where the browser can, and else in a small window of its own. */
export async function openSmallView(board: Board) {
  if (!pictureInPicture) {
    open(smallViewPath(board), "rapt-small", `popup,width=${SIZE.width},height=${SIZE.height}`);
    return;
  }
  const floating = await pictureInPicture.requestWindow(SIZE);
  const { documentElement, head, body } = floating.document;
  documentElement.lang = document.documentElement.lang;
  floating.document.title = document.title;
  for (const sheet of document.querySelectorAll<HTMLLinkElement>("link[rel=stylesheet]")) {
    head.append(Object.assign(floating.document.createElement("link"), { rel: "stylesheet", href: sheet.href }));
  }
  render(
    <main class="floating">
      <SmallView board={board} />
    </main>,
    body,
  );
  listenForPresentKey(floating);
  floating.addEventListener("pagehide", () => render(null, body));
}

export const closeFloating = () => pictureInPicture?.window?.close();
