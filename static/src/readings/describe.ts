import {
  Annoyed,
  ChevronsDown,
  CircleQuestionMark,
  EyeClosed,
  Flag,
  Frown,
  type LucideIcon,
  Monitor,
  MoveHorizontal,
  PenLine,
  Smile,
  UserRoundSearch,
  Unplug,
  Video,
  VideoOff,
} from "lucide-preact";
import type { Attention, Feeling, FlagKind, Mode, RaisedFlag, ResolvedSettings, Status } from "../protocol";
import { common } from "../text/common";
import { decimal, percent } from "../text/format";
import { keysOf, type Tone } from "../ui";

export interface Description {
  label: string;
  icon: LucideIcon;
  tone: Tone;
}

const ATTENTION_ICONS: Record<Attention, LucideIcon> = {
  screen: Monitor,
  paper: PenLine,
  wandering: MoveHorizontal,
  eyes_closed: EyeClosed,
  absent: UserRoundSearch,
  unknown: CircleQuestionMark,
};

/** What the camera sees now. A glance away is normal, so only a flag ever looks like a warning. */
export function describeStatus({ presence, attention, lost, unusable }: Status): Description {
  if (presence !== "camera_on") {
    return { label: common.presence[presence], icon: presence === "camera_off" ? VideoOff : Unplug, tone: "plain" };
  }
  const detail = (lost && common.lost[lost]) ?? (unusable && common.unusable[unusable]);
  return {
    label: detail ?? common.attention[attention],
    icon: ATTENTION_ICONS[attention],
    tone: attention === "screen" || attention === "paper" ? "good" : "plain",
  };
}

/** In totals-only mode, all that is shown of a student. */
export function describePresence(status: Status): Description {
  return status.presence === "camera_on"
    ? { label: common.cameraOn, icon: Video, tone: "good" }
    : describeStatus(status);
}

export const FEELING_ICONS: Record<Feeling, LucideIcon> = {
  satisfied: Smile,
  confused: CircleQuestionMark,
  bored: Annoyed,
};

export const FEELINGS = keysOf(FEELING_ICONS);

const FLAG_LOOKS: Record<FlagKind, { icon: LucideIcon; tone: Tone; rank: number }> = {
  low_engagement: { icon: Flag, tone: "red", rank: 0 },
  expression: { icon: Frown, tone: "amber", rank: 1 },
  head_down: { icon: ChevronsDown, tone: "grey", rank: 2 },
  not_in_view: { icon: UserRoundSearch, tone: "grey", rank: 3 },
};

export function describeFlag({ kind, cause }: RaisedFlag): Description {
  return { ...FLAG_LOOKS[kind], label: cause ? common.cause[cause] : common.flag[kind] };
}

/** Red before amber before grey, and the longest-standing first. */
export function byUrgency(one: RaisedFlag, other: RaisedFlag): number {
  return FLAG_LOOKS[one.kind].rank - FLAG_LOOKS[other.kind].rank || one.raised_ms - other.raised_ms;
}

export const mostUrgent = (flags: RaisedFlag[]) => [...flags].sort(byUrgency)[0];

/** The one figure that stands for engagement: the MES, or in attention-only mode the share of time on task. */
export interface Measure {
  name: string;
  fullName: string;
  max: number;
  of: (figures: { mes?: number; on_task_share: number | null }) => number | null;
  threshold: (settings: ResolvedSettings) => number;
  format: (value: number | null) => string;
}

export const MEASURES: Record<Mode, Measure> = {
  full: {
    name: common.mes,
    fullName: common.mesInFull,
    max: 6,
    of: (figures) => figures.mes ?? null,
    threshold: (settings) => settings.threshold,
    format: (value) => (value === null ? common.none : decimal(value)),
  },
  attention_only: {
    name: common.onTask,
    fullName: common.onTaskInFull,
    max: 1,
    of: (figures) => figures.on_task_share,
    threshold: (settings) => settings.share_threshold,
    format: (value) => (value === null ? common.none : percent(value)),
  },
};
