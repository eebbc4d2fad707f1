// Ways to be noticed from behind a video call. Neither may carry a student's name.

const NOTES_HZ = [660, 880];
const NOTE_SECONDS = 0.18;
const VOLUME = 0.08;

export function chime() {
  const audio = new AudioContext();
  NOTES_HZ.forEach((frequency, index) => {
    const start = audio.currentTime + index * NOTE_SECONDS;
    const tone = new OscillatorNode(audio, { frequency });
    const volume = new GainNode(audio, { gain: 0 });
    volume.gain.setValueAtTime(VOLUME, start).exponentialRampToValueAtTime(0.001, start + 2 * NOTE_SECONDS);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + 2 * NOTE_SECONDS);
  });
  setTimeout(() => void audio.close(), 2000);
}

/** Phones notify only through a service worker, which these pages do not have. */
export const canNotify =
  "Notification" in window && matchMedia("(any-hover: hover), (hover: none) and (pointer: none)").matches;

export const mayNotify = () => canNotify && Notification.permission === "granted";

export const askToNotify = async () => (await Notification.requestPermission()) === "granted";

export function notify(title: string) {
  if (!mayNotify()) return;
  new Notification(title, { silent: true }).onclick = () => focus();
}
