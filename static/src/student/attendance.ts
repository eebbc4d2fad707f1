import { batch, computed, effect, type Signal, signal, untracked } from "@preact/signals";
import { newChanges, noteChanges } from "../net/changes";
import { Link } from "../net/link";
import { address } from "../net/routes";
import type { CloseReason, FromStudent, Identity, LessonId, ResolvedSettings, Status, ToStudent } from "../protocol";
import { text } from "../text/student";
import { catchAttention } from "./attention";
import { Calibrator } from "./calibrator";
import { Camera } from "./camera/camera";
import { type Pace, Uploader } from "./camera/uploader";
import { Exchange } from "./exchange";
import type { Choice, Memory } from "./memory";
import { covers, shownVersion, type Terms } from "./terms";

/** The lesson may end while the link is down, so the camera does not stay on for long without one. */
const OFFLINE_CAMERA_MS = 20_000;
const REFUSED_RETRY_MS = 15_000;

export type Stage =
  "connecting" | "waiting" | "lesson" | "ended" | "left" | "replaced" | "full" | "locked" | "removed" | "broken";

/** A student's place in a class: the socket, and the rule for when the camera is on. */
export class Attendance {
  readonly stage = signal<Stage>("connecting");
  readonly online = signal(false);
  readonly consented = signal(false);
  readonly terms: Signal<Terms>;
  /** The terms are no longer covered by those last put before the student. */
  readonly termsWidened = signal(false);
  readonly onBreak = signal(false);
  readonly changes = newChanges();
  readonly exchange = new Exchange((message) => this.#send(message));
  readonly cameraAllowed = computed(() => this.exchange.standing.value?.camera_allowed);
  readonly status = signal<Status>();
  readonly refusal = signal<string>();
  readonly camera = new Camera();
  readonly calibrator = new Calibrator((step) => this.#send({ type: "calibrate", step }));

  readonly #lesson = signal<LessonId>();
  readonly #choice = signal<Choice>();
  #pace?: Pace;
  readonly #longOffline = signal(false);
  /** Whether the student wants the camera on in this lesson. Undefined until they have said. */
  readonly wantsCamera = computed(() => {
    const choice = this.#choice.value;
    if (!choice || choice.lesson !== this.#lesson.value) return undefined;
    return covers(choice, this.terms.value) ? choice.camera : undefined;
  });

  #link?: Link<ToStudent>;
  #uploader?: Uploader;
  #offlineTimer?: number;
  #calibrated = false;
  #lastDevice?: string;
  /** A click on the join page. It counts only if the very next thing is a welcome. */
  #firstChoice?: boolean;
  readonly #effects: (() => void)[];

  constructor(
    readonly identity: Identity,
    private readonly memory: Memory,
    { mode, totals_only }: Terms,
    private readonly onUnknown: () => void,
  ) {
    this.terms = signal({ mode, totals_only });
    this.#choice.value = memory.choice.read();
    this.#effects = [
      effect(() => {
        const allowed = this.stage.value === "lesson" && this.cameraAllowed.value && !this.#longOffline.value;
        const wanted = allowed && this.wantsCamera.value;
        untracked(() => (wanted ? this.camera.start() : this.camera.stop()));
      }),
      effect(() => {
        const track = this.camera.track.value;
        return track && this.online.value ? untracked(() => this.#upload(track)) : undefined;
      }),
    ];
  }

  join(camera?: boolean) {
    this.#firstChoice = camera;
    this.stage.value = "connecting";
    this.#link?.close();
    this.#link = new Link(address("/student/socket"), {
      opened: () =>
        this.#send({ type: "hello", secret: this.identity.secret, ticket: this.memory.ticket.read() ?? null }),
      received: (message) => batch(() => this.#receive(message)),
      dropped: () => this.#goOffline(),
    });
  }

  /** `true` is also the student's consent. `undefined` asks the question again. */
  choose(camera: boolean | undefined) {
    const lesson = this.#lesson.peek();
    const possible = !this.onBreak.peek() && this.cameraAllowed.peek() !== false;
    const choice =
      lesson === undefined || camera === undefined
        ? undefined
        : { lesson, camera: camera && possible, version: shownVersion.peek(), ...this.terms.peek() };
    this.memory.choice.write(choice);
    this.#choice.value = choice;
    this.termsWidened.value = false;
  }

  leave() {
    batch(() => this.#stop("left"));
  }

  dispose() {
    this.#link?.close();
    this.camera.stop();
    this.calibrator.close();
    clearTimeout(this.#offlineTimer);
    this.#effects.forEach((dispose) => dispose());
  }

  #send(message: FromStudent) {
    this.#link?.send(JSON.stringify(message));
  }

  #receive(message: ToStudent) {
    switch (message.type) {
      case "waiting":
        this.#leaveLesson(this.stage.peek() === "lesson" || this.stage.peek() === "ended" ? "ended" : "waiting");
        break;
      case "welcome":
        this.#enterLesson(message);
        break;
      case "ticket":
        this.memory.ticket.write(message.ticket);
        break;
      case "pace":
        this.#pace = message;
        this.#uploader?.follow(message);
        break;
      case "reading":
        if (message.frame !== null) this.#uploader?.answered(message.frame);
        this.refusal.value = undefined;
        if (JSON.stringify(message.status) !== JSON.stringify(this.status.peek())) this.status.value = message.status;
        break;
      case "dropped":
        this.#uploader?.answered(message.frame);
        break;
      case "error":
        this.#uploader?.answered(message.frame);
        if (this.#uploader) this.refusal.value = message.message;
        break;
      case "calibrated":
        this.#calibrated = true;
        this.exchange.baselineInDoubt.value = false;
        this.calibrator.measured();
        break;
      case "baseline_lost":
        this.#calibrated = false;
        if (this.#uploader && this.calibrator.step.peek()?.phase !== "measuring") {
          this.calibrator.open("main_screen", true);
        }
        break;
      case "settings":
        if (this.onBreak.peek() && message.settings.activity !== "break") catchAttention(text.notice.breakOver);
        if (!covers(this.terms.peek(), message.settings)) this.consented.value = false;
        this.#follow(message.settings);
        break;
      case "standing":
        // Like a break, this takes a new click to undo.
        if (!message.camera_allowed) this.choose(false);
        this.exchange.receive(message);
        break;
      case "nudge":
      case "check_in_asked":
      case "check_baseline":
        this.exchange.receive(message);
        break;
      case "changed":
        noteChanges(this.changes, [message.topic]);
        break;
      case "closed":
        this.#closed(message.reason);
        break;
      case "heartbeat":
        break;
    }
  }

  #enterLesson({ lesson, settings, consented, calibrated }: Extract<ToStudent, { type: "welcome" }>) {
    clearTimeout(this.#offlineTimer);
    this.#lesson.value = lesson;
    this.consented.value = consented;
    this.#calibrated = calibrated;
    this.onBreak.value = false;
    if (this.#firstChoice !== undefined) this.choose(this.#firstChoice);
    this.#firstChoice = undefined;
    this.#follow(settings);
    noteChanges(this.changes);
    if (this.stage.peek() === "waiting" || this.stage.peek() === "ended") catchAttention(text.notice.started);
    // Before any frame can go out, in case this is not the lesson that the camera was on for.
    if (!this.wantsCamera.peek()) this.camera.stop();
    this.#longOffline.value = false;
    this.online.value = true;
    this.stage.value = "lesson";
  }

  #follow({ mode, totals_only, activity }: ResolvedSettings) {
    const widened = !covers(this.terms.peek(), { mode, totals_only });
    this.terms.value = { mode, totals_only };
    // A choice that they have outgrown is spent: the camera would else start by itself if they narrowed again.
    if (this.#choice.peek() && this.wantsCamera.peek() === undefined) this.choose(undefined);
    if (widened) this.termsWidened.value = true;
    this.onBreak.value = activity === "break";
    // Whoever is in the room when a break ends may not be the student, so the camera waits for their click.
    if (activity === "break" && this.wantsCamera.peek()) this.choose(false);
  }

  #upload(track: MediaStreamTrack) {
    const choice = this.#choice.peek();
    if (!this.#link || !choice) return undefined;
    // Each time, since an earlier one may have been lost. If the settings have moved on, the server sends them again.
    this.#send({ type: "consent", version: choice.version, mode: choice.mode, totals_only: !!choice.totals_only });
    this.consented.value = true;
    this.#send({ type: "camera", on: true });
    const { deviceId } = track.getSettings();
    const isAnother = this.#lastDevice !== undefined && this.#lastDevice !== deviceId;
    // It sees the screen from another side. Only a student who has just chosen it is known to be looking there.
    if (isAnother) this.#send({ type: "camera_changed" });
    if (isAnother && this.camera.wasChosen) this.calibrator.measure("main_screen");
    else if (!this.#calibrated) this.calibrator.open("main_screen");
    this.#lastDevice = deviceId;
    const uploader = (this.#uploader = new Uploader(track, this.#link));
    if (this.#pace) uploader.follow(this.#pace);
    return () => {
      uploader.stop();
      this.#uploader = undefined;
      this.refusal.value = undefined;
      this.calibrator.close();
      this.#send({ type: "camera", on: false });
    };
  }

  #closed(reason: CloseReason) {
    switch (reason) {
      case "lesson_ended":
        this.#leaveLesson("ended");
        this.memory.ticket.write(undefined);
        this.#link?.reconnect();
        break;
      case "full":
      case "locked":
      case "removed":
        this.#leaveLesson(reason);
        this.#link?.reconnect(REFUSED_RETRY_MS);
        break;
      case "try_again":
        this.#goOffline();
        this.#link?.reconnect();
        break;
      case "replaced":
        this.#stop("replaced");
        break;
      case "bad_message":
        this.#stop("broken");
        break;
      case "unknown_student":
        this.#stop("left");
        this.onUnknown();
        break;
    }
  }

  #goOffline() {
    this.#firstChoice = undefined;
    if (!this.online.peek()) return;
    this.online.value = false;
    this.status.value = undefined;
    this.#offlineTimer = setTimeout(() => (this.#longOffline.value = true), OFFLINE_CAMERA_MS);
  }

  #leaveLesson(stage: Stage) {
    this.#goOffline();
    this.choose(undefined);
    this.exchange.clear();
    this.stage.value = stage;
  }

  #stop(stage: Stage) {
    this.#link?.close();
    this.#leaveLesson(stage);
  }
}
