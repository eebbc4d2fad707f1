// The browser decodes an uploaded video, so the server needs no decoder and never holds the file.
import { Refusal } from "../../net/api";
import type { ClipFrame, ClipUpload } from "../../protocol";
import { text } from "../../text/studies";
import { encodeSound, SAMPLE_RATE } from "../sound";

const FRAME_MS = 250;
const LONGEST_SIDE = 480;
const LONGEST_SECONDS = 300;

const refusal = (message: string) => new Refusal({ code: "invalid", message, field: "file" });

function once(video: HTMLVideoElement, event: "onloadeddata" | "onseeked", start: () => void) {
  return new Promise((resolve, reject) => {
    video[event] = resolve;
    video.onerror = () => reject(refusal(text.participants.unreadable));
    start();
  });
}

async function readFrames(video: HTMLVideoElement, onProgress: (share: number) => void): Promise<ClipFrame[]> {
  const seek = (seconds: number) => once(video, "onseeked", () => (video.currentTime = seconds));
  // A file from a browser's recorder does not say how long it is.
  if (video.duration === Infinity) await seek(Number.MAX_SAFE_INTEGER);
  if (video.duration > LONGEST_SECONDS) throw refusal(text.participants.tooLong);
  if (video.videoWidth === 0) throw refusal(text.participants.unreadable);
  const scale = Math.min(1, LONGEST_SIDE / Math.max(video.videoWidth, video.videoHeight));
  const size = { width: video.videoWidth * scale, height: video.videoHeight * scale };
  const [canvas, frames] = [Object.assign(document.createElement("canvas"), size), [] as ClipFrame[]];
  for (let at = 0; at < video.duration * 1000; at += FRAME_MS) {
    await seek(at / 1000);
    canvas.getContext("2d")?.drawImage(video, 0, 0, canvas.width, canvas.height);
    frames.push({ at_ms: at, image: canvas.toDataURL("image/jpeg", 0.6).replace(/^.*?,/, "") });
    onProgress(at / 1000 / video.duration);
  }
  return frames;
}

/** Nothing for a video without sound. */
async function readSound(file: Blob): Promise<string | undefined> {
  const decoding = new OfflineAudioContext(1, 1, SAMPLE_RATE).decodeAudioData(await file.arrayBuffer());
  const buffer = await decoding.catch(() => undefined);
  if (!buffer) return undefined;
  const mono = new OfflineAudioContext(1, buffer.length, SAMPLE_RATE);
  const source = new AudioBufferSourceNode(mono, { buffer });
  source.connect(mono.destination);
  source.start();
  return encodeSound((await mono.startRendering()).getChannelData(0));
}

export async function readVideo(
  file: Blob,
  onProgress: (share: number) => void,
): Promise<Omit<ClipUpload, "participant">> {
  const [video, url] = [document.createElement("video"), URL.createObjectURL(file)];
  try {
    await once(video, "onloadeddata", () => Object.assign(video, { preload: "auto", muted: true, src: url }));
    return { frames: await readFrames(video, onProgress), sound: await readSound(file) };
  } finally {
    URL.revokeObjectURL(url);
  }
}
