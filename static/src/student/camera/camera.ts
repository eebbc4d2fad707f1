import { batch, signal } from "@preact/signals";
import { stored } from "../../net/stored";
import { type CameraProblem, foreseenProblem, problemFrom } from "./problem";

/** Enough for a face crop at the fastest pace. Every further pixel or frame only costs the student's battery. */
const MODEST = { width: { ideal: 640 }, height: { ideal: 480 }, frameRate: { ideal: 10 } };
const RETRY_MS = 3000;

const chosenDevice = stored<string>("localStorage", "camera");

/** Holds the camera open between `start` and `stop`, and at no other time. */
export class Camera {
  readonly track = signal<MediaStreamTrack>();
  readonly problem = signal<CameraProblem>();
  readonly devices = signal<MediaDeviceInfo[]>([]);
  readonly deviceId = signal(chosenDevice.read());
  /** Whether the student's own choice opened this track, and not an unplugging or a retry. */
  wasChosen = false;
  #attempt?: AbortController;

  start() {
    if (!this.#attempt) this.restart();
  }

  restart(wasChosen = false) {
    this.wasChosen = wasChosen;
    this.#attempt?.abort();
    this.#attempt = new AbortController();
    void this.#open(this.#attempt.signal);
  }

  stop() {
    this.#attempt?.abort();
    this.#attempt = undefined;
    this.problem.value = undefined;
  }

  choose(deviceId: string) {
    chosenDevice.write(deviceId);
    this.deviceId.value = deviceId;
    if (this.#attempt) this.restart(true);
  }

  async #open(stopped: AbortSignal) {
    const foreseen = foreseenProblem();
    if (foreseen) {
      this.problem.value = foreseen;
      return;
    }
    try {
      const track = await this.#ask();
      // The student may have paused or left while the browser was asking.
      if (stopped.aborted) track.stop();
      else this.#hold(track, stopped);
    } catch (error) {
      if (stopped.aborted) return;
      const problem = problemFrom(error);
      this.problem.value = problem;
      if (problem === "busy" || problem === "missing") this.#retry(stopped);
    }
    await this.#listDevices();
    navigator.mediaDevices.addEventListener("devicechange", () => void this.#listDevices(), { signal: stopped });
  }

  async #ask(): Promise<MediaStreamTrack> {
    // Browsers treat an ideal device as a hint that they may ignore, and fail on an exact one that is unplugged.
    await this.#listDevices();
    const exact = this.devices.peek().find((device) => device.deviceId === this.deviceId.peek())?.deviceId;
    const stream = await navigator.mediaDevices.getUserMedia({
      video: { ...MODEST, ...(exact ? { deviceId: { exact } } : { facingMode: "user" }) },
    });
    return stream.getTracks()[0] as MediaStreamTrack;
  }

  #hold(track: MediaStreamTrack, stopped: AbortSignal) {
    stopped.addEventListener("abort", () => {
      track.stop();
      this.track.value = undefined;
    });
    // Unplugged, or taken by another program: a new attempt tells which.
    track.addEventListener(
      "ended",
      () => {
        this.track.value = undefined;
        this.#retry(stopped);
      },
      { signal: stopped },
    );
    batch(() => {
      this.track.value = track;
      this.problem.value = undefined;
    });
  }

  #retry(stopped: AbortSignal) {
    const timer = setTimeout(() => this.restart(), RETRY_MS);
    stopped.addEventListener("abort", () => clearTimeout(timer));
  }

  async #listDevices() {
    const devices = await navigator.mediaDevices.enumerateDevices();
    this.devices.value = devices.filter((device) => device.kind === "videoinput" && device.deviceId);
  }
}
