import type { View } from "../../protocol";
import { type Grab, picturesOf } from "./pictures";
import type { Encoded, FromWorker, ToWorker } from "./worker";

/** One being read and one on its way. A tick that finds no room is skipped, so no backlog can form. */
const MOST_UNANSWERED = 2;
const HEADER_BYTES = 24;

/** Runs on across pauses, so that a late answer is never taken for a newer frame's. */
let lastNumber = 0;

export interface Pace {
  fps: number;
  view: View;
}

interface Outlet {
  readonly drained: boolean;
  send: (frame: Uint8Array<ArrayBuffer>) => void;
}

/** Sends a track's pictures over one connection, at the server's pace. */
export class Uploader {
  readonly #worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  readonly #stopped = new AbortController();
  readonly #unanswered = new Set<number>();
  readonly #grab: Grab;
  #pace?: Pace;
  #preparing = false;
  #capturedMs = 0;

  constructor(
    private readonly track: MediaStreamTrack,
    private readonly outlet: Outlet,
  ) {
    this.#grab = picturesOf(track, this.#stopped.signal);
    this.#worker.onmessage = ({ data }: MessageEvent<FromWorker>) => {
      if (data === "tick") {
        void this.#capture();
        return;
      }
      this.#preparing = false;
      if (data !== "failed") this.#send(data);
    };
  }

  follow(pace: Pace) {
    if (pace.fps !== this.#pace?.fps) this.#post({ intervalMs: 1000 / pace.fps });
    this.#pace = pace;
  }

  /** `null` stands for a frame that the server refused before it could read the number. */
  answered(frame: number | null) {
    if (frame === null) this.#unanswered.clear();
    else this.#unanswered.delete(frame);
  }

  stop() {
    this.#stopped.abort();
    this.#worker.onmessage = null;
    this.#worker.terminate();
  }

  async #capture() {
    const room = this.#unanswered.size < MOST_UNANSWERED && this.outlet.drained;
    if (!room || this.#preparing || this.track.muted || !this.#pace) return;
    this.#preparing = true;
    // A picture that cannot be had costs this tick alone.
    const picture = await this.#grab().catch(() => undefined);
    if (!picture || this.#stopped.signal.aborted) {
      picture?.close();
      this.#preparing = false;
      return;
    }
    this.#capturedMs = performance.now();
    this.#post({ picture, view: this.#pace.view }, [picture]);
  }

  #send({ image, region, camera }: Encoded) {
    const frame = new Uint8Array(HEADER_BYTES + image.byteLength);
    const header = new DataView(frame.buffer);
    header.setUint32(0, ++lastNumber, true);
    header.setFloat64(4, this.#capturedMs, true);
    const sides = [region.x, region.y, region.width, region.height, camera.width, camera.height];
    sides.forEach((side, index) => header.setUint16(12 + 2 * index, side, true));
    frame.set(new Uint8Array(image), HEADER_BYTES);
    this.#unanswered.add(lastNumber);
    this.outlet.send(frame);
  }

  #post(message: ToWorker, transfer: Transferable[] = []) {
    this.#worker.postMessage(message, transfer);
  }
}
