import type { Formula, Overrides, PerEmotion, ResolvedSettings, SettingsLevel } from "../../protocol";
import { keysOf } from "../../ui";

export const ROUTES = {
  school: "/school/settings",
  class: "/classes/{id}/settings",
  lesson: "/lessons/{id}/settings",
} as const;

export type Scope = keyof typeof ROUTES;

/** The threshold that stands for all the time on task, as in `Settings::share_threshold`. */
export const THRESHOLD_AT_FULL_SHARE = 5.121795065;

/** Settings as they are typed. One that is missing is inherited. */
export interface Draft {
  threshold?: string;
  window_seconds?: string;
  reading_seconds?: string;
  totals_only?: boolean;
  auto_nudges?: boolean;
  formula?: Formula;
  weights?: Record<keyof PerEmotion, string>;
}

function mapValues<Key extends string, From, To>(record: Record<Key, From>, convert: (value: From) => To) {
  return Object.fromEntries(Object.entries<From>(record).map(([key, value]) => [key, convert(value)])) as Record<
    Key,
    To
  >;
}

const short = (value: number, decimals: number) => String(Number(value.toFixed(decimals)));

/** In attention-only mode the threshold is typed as a percentage of time on task. */
export function typed(settings: ResolvedSettings): Draft {
  return {
    threshold: settings.mode === "full" ? short(settings.threshold, 3) : short(100 * settings.share_threshold, 1),
    window_seconds: String(settings.window_seconds),
    reading_seconds: String(settings.reading_seconds),
    totals_only: settings.totals_only,
    auto_nudges: settings.auto_nudges,
    formula: settings.formula,
    weights: settings.weights && mapValues(settings.weights, (weight) => short(weight, 3)),
  };
}

export function draftOf({ own, effective }: SettingsLevel): Draft {
  const shown = typed(effective);
  return Object.fromEntries(keysOf(own).map((name) => [name, shown[name]]));
}

/** A value that was not retyped keeps the digits that the form does not show. */
export function overridesOf(draft: Draft, { effective }: SettingsLevel): Overrides {
  const shown = typed(effective);
  const unit = effective.mode === "full" ? 1 : THRESHOLD_AT_FULL_SHARE / 100;
  const { formula, totals_only, auto_nudges } = draft;
  const overrides: Overrides = { formula, totals_only, auto_nudges };
  if (draft.reading_seconds !== undefined) overrides.reading_seconds = Number(draft.reading_seconds);
  if (draft.window_seconds !== undefined) overrides.window_seconds = Number(draft.window_seconds);
  if (draft.threshold !== undefined) {
    overrides.threshold = draft.threshold === shown.threshold ? effective.threshold : unit * Number(draft.threshold);
  }
  if (draft.weights && effective.weights) {
    overrides.weights = { ...effective.weights };
    for (const emotion of keysOf(draft.weights)) {
      const weight = draft.weights[emotion];
      if (weight !== shown.weights?.[emotion]) overrides.weights[emotion] = Number(weight);
    }
  }
  return overrides;
}
