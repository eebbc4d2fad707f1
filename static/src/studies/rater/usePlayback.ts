import { useEffect, useMemo, useState } from "preact/hooks";
import type { RaterClip } from "../../protocol";
import { decodeSound } from "../sound";

const TICK_MS = 60;

/** The clip's own clock, and its sound. */
export function usePlayback({ length_ms: length, sound }: RaterClip) {
  const [now, setNow] = useState(0);
  /** Where and how fast it last began to play. None while it is paused. */
  const [run, setRun] = useState<{ from: number; speed: number }>();
  const [speed, setSpeed] = useState(1);
  const buffer = useMemo(() => sound && decodeSound(sound), [sound]);

  useEffect(() => {
    if (!run) return;
    const [began, audio] = [performance.now(), buffer ? new AudioContext() : undefined];
    if (audio && buffer) {
      const source = new AudioBufferSourceNode(audio, { buffer, playbackRate: run.speed });
      source.connect(audio.destination);
      source.start(0, run.from / 1000);
    }
    const timer = setInterval(() => {
      const reached = Math.round(run.from + (performance.now() - began) * run.speed);
      setNow(Math.min(reached, length));
      if (reached >= length) setRun(undefined);
    }, TICK_MS);
    return () => {
      clearInterval(timer);
      void audio?.close();
    };
  }, [run, buffer, length]);

  return {
    now,
    speed,
    playing: run !== undefined,
    toggle: () => setRun(run ? undefined : { from: now < length ? now : 0, speed }),
    seek: (to: number) => {
      const from = Math.max(0, Math.min(length, to));
      setNow(from);
      setRun(run && { from, speed });
    },
    changeSpeed: (to: number) => {
      setSpeed(to);
      setRun(run && { from: now, speed: to });
    },
  };
}
