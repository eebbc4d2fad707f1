import { useEffect, useRef } from "preact/hooks";
import { text } from "../text/student";

export function Preview({ track }: { track: MediaStreamTrack }) {
  const video = useRef<HTMLVideoElement>(null);
  useEffect(() => {
    const element = video.current;
    if (!element) return undefined;
    element.srcObject = new MediaStream([track]);
    return () => {
      element.srcObject = null;
    };
  }, [track]);
  return <video ref={video} class="preview" aria-label={text.lesson.preview} autoplay muted playsInline />;
}
