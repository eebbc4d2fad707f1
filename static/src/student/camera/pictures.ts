export type Picture = VideoFrame | ImageBitmap;

/** Gives the camera's newest picture, or none when it has none to give. */
export type Grab = () => Promise<Picture | undefined>;

declare const MediaStreamTrackProcessor:
  | (new (init: { track: MediaStreamTrack; maxBufferSize: number }) => { readable: ReadableStream<VideoFrame> })
  | undefined;

/** Neither way needs the page to be painted, so both work in a background tab. */
export function picturesOf(track: MediaStreamTrack, stopped: AbortSignal): Grab {
  if (typeof MediaStreamTrackProcessor !== "undefined") {
    // A full buffer drops its oldest frame, so a buffer of one always holds the newest.
    const reader = new MediaStreamTrackProcessor({ track, maxBufferSize: 1 }).readable.getReader();
    stopped.addEventListener("abort", () => void reader.cancel());
    return async () => (await reader.read()).value;
  }
  const video = Object.assign(document.createElement("video"), { muted: true, playsInline: true });
  video.srcObject = new MediaStream([track]);
  stopped.addEventListener("abort", () => (video.srcObject = null));
  return async () => {
    // Phones pause the element while the page is in the background.
    if (video.paused) await video.play();
    return video.readyState >= video.HAVE_CURRENT_DATA ? createImageBitmap(video) : undefined;
  };
}
