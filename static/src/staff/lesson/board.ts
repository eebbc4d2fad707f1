import { batch, computed, type Signal, signal } from "@preact/signals";
import { newChanges, noteChanges } from "../../net/changes";
import { gateCheckIns, gatePoints } from "../../net/presenting";
import type {
  ClassPoint,
  Delta,
  Health,
  LessonId,
  Pulse,
  RaisedFlag,
  ResolvedSettings,
  Snapshot,
  StudentId,
  Tile,
} from "../../protocol";
import { mostUrgent } from "../../readings/describe";
import { needsOf } from "./needs";

export const TREND_LENGTH = 24;

/** One student's part of the board. Each piece is a signal, so that a change redraws only what shows it. */
export interface LiveStudent {
  id: StudentId;
  tile: Signal<Tile>;
  flag: Signal<RaisedFlag | undefined>;
  followUp: Signal<Tile["care"]>;
  trend: Signal<(number | null)[]>;
}

function update<T>(target: Signal<T>, value: T) {
  if (JSON.stringify(target.peek()) !== JSON.stringify(value)) target.value = value;
}

/** A running lesson as the teacher's socket tells it: a snapshot with deltas folded over it. */
export class Board {
  /** In the order of joining, so that no tile moves. */
  readonly students = signal<LiveStudent[]>([]);
  readonly #line = signal<ClassPoint[]>([]);
  readonly line = computed(() => gatePoints(this.#line.value));
  readonly settings = signal<ResolvedSettings>();
  readonly health = signal<Health>();
  /** The lesson's time, in whole seconds' steps. */
  readonly nowMs = signal(0);
  /** The socket is down. */
  readonly stale = signal(false);
  readonly locked = signal(false);
  readonly #pulse = signal<Pulse>();
  readonly checkIns = computed(() => this.#pulse.value && gateCheckIns(this.#pulse.value.check_ins));
  readonly dip = computed(() => this.#pulse.value?.dip);
  readonly dipping = computed(() => Boolean(this.dip.value));
  readonly needs = computed(() => needsOf(this.students.value));
  readonly changes = newChanges();

  readonly #byId = new Map<StudentId, LiveStudent>();
  #startedAt = 0;

  constructor(readonly lesson: LessonId) {}

  replace(snapshot: Snapshot) {
    const present = new Set(snapshot.tiles.map((tile) => tile.id));
    batch(() => {
      update(this.settings, snapshot.settings);
      this.locked.value = snapshot.locked;
      noteChanges(this.changes);
      this.#line.value = [];
      for (const student of this.#byId.values()) student.trend.value = [];
      this.apply({ ...snapshot, changed: [], removed: [...this.#byId.keys()].filter((id) => !present.has(id)) });
    });
  }

  apply({ now_ms, health, pulse, changed, tiles, removed, trends, line }: Delta) {
    batch(() => {
      this.#startedAt = performance.now() - now_ms;
      this.tick();
      update(this.health, health);
      update(this.#pulse, pulse);
      noteChanges(this.changes, changed);
      const before = this.#byId.size;
      for (const tile of tiles) this.#show(tile);
      for (const id of removed) this.#byId.delete(id);
      if (removed.length > 0 || this.#byId.size !== before) this.students.value = [...this.#byId.values()];
      for (const { id, values } of trends) {
        const trend = this.#byId.get(id)?.trend;
        if (trend) update(trend, [...trend.peek(), ...values].slice(-TREND_LENGTH));
      }
      if (line.length > 0) {
        const points = new Map([...this.#line.peek(), ...line].map((point) => [point.at_ms, point]));
        this.#line.value = [...points.values()].sort((one, other) => one.at_ms - other.at_ms);
      }
    });
  }

  tick() {
    this.nowMs.value = Math.floor((performance.now() - this.#startedAt) / 1000) * 1000;
  }

  #show(tile: Tile) {
    const flag = mostUrgent(tile.status.flags);
    // A student who has gone is not waiting for help.
    const followUp = tile.status.presence === "disconnected" ? { ...tile.care, help_since_ms: null } : tile.care;
    const student = this.#byId.get(tile.id);
    if (student) {
      update(student.tile, tile);
      update(student.flag, flag);
      update(student.followUp, followUp);
    } else {
      this.#byId.set(tile.id, {
        id: tile.id,
        tile: signal(tile),
        flag: signal(flag),
        followUp: signal(followUp),
        trend: signal([]),
      });
    }
  }
}
