// A background tab slows the page's own timers and image encoding to once a second or less. A worker keeps its pace.
import type { Region, View } from "../../protocol";
import { withoutMetadata } from "./jpeg";
import type { Picture } from "./pictures";
import { resolve, type Size } from "./view";

export interface Encoded {
  image: ArrayBuffer;
  region: Region;
  camera: Size;
}

export type ToWorker = { intervalMs: number } | { picture: Picture; view: View };
export type FromWorker = "tick" | "failed" | Encoded;

const canvas = new OffscreenCanvas(1, 1);
// Keeps the canvas in main memory, where the encoder reads it.
const context = canvas.getContext("2d", { alpha: false, willReadFrequently: true });
let timer: number | undefined;

async function encode(picture: Picture, view: View): Promise<Encoded> {
  if (!context) throw new Error("this browser has no 2D canvas in workers");
  const camera =
    "displayWidth" in picture
      ? { width: picture.displayWidth, height: picture.displayHeight }
      : { width: picture.width, height: picture.height };
  const { region, size } = resolve(view, camera);
  if (canvas.width !== size.width || canvas.height !== size.height) Object.assign(canvas, size);
  context.imageSmoothingQuality = "high";
  context.drawImage(picture, region.x, region.y, region.width, region.height, 0, 0, size.width, size.height);
  const blob = await canvas.convertToBlob({ type: "image/jpeg", quality: view.quality / 100 });
  return { image: withoutMetadata(await blob.arrayBuffer()), region, camera };
}

function reply(message: FromWorker) {
  postMessage(message);
}

addEventListener("message", ({ data }: MessageEvent<ToWorker>) => {
  if ("intervalMs" in data) {
    clearInterval(timer);
    timer = setInterval(() => reply("tick"), data.intervalMs);
    return;
  }
  encode(data.picture, data.view)
    .finally(() => data.picture.close())
    .then(reply, () => reply("failed"));
});
