import { useState } from "preact/hooks";
import { api } from "../../net/api";
import { gate } from "../../net/presenting";
import { useResource } from "../../net/useResource";
import type { ResolvedSettings } from "../../protocol";
import { MEASURES } from "../../readings/describe";
import { lessonText } from "../../text/lesson";
import { settingsText } from "../../text/settings";
import { FormDialog, Notice } from "../../ui";
import { Private } from "../Private";
import { THRESHOLD_AT_FULL_SHARE } from "../settings/draft";
import type { Board } from "./board";

/** The smallest MES that a tile shows. A zero would make the whole mean zero. */
const LEAST_MES = 0.05;

const geometricMean = (values: number[]) =>
  Math.exp(values.reduce((sum, value) => sum + Math.log(Math.max(value, LEAST_MES)), 0) / values.length);

interface Props {
  board: Board;
  settings: ResolvedSettings;
  onClose: () => void;
}

export function ThresholdDialog({ board, settings, onClose }: Props) {
  const words = lessonText.threshold;
  const locked = useResource("/lessons/{id}/settings", { id: board.lesson }).data?.locked.includes("threshold");
  const measure = MEASURES[settings.mode];
  const isMes = settings.mode === "full";
  const [tried, setTried] = useState(measure.threshold(settings));
  const scored = board.students.value.flatMap(({ tile: { value: tile } }) => {
    const value = measure.of(tile.status);
    return value === null ? [] : [{ ...tile, value }];
  });
  const under = scored.filter(({ value, care }) => value < tried && !care.exempt && care.snoozed_until_ms === null);
  const mean = gate(scored.length, geometricMean(scored.map(({ value }) => value)));

  async function apply() {
    const { own } = await api("GET", "/lessons/{id}/settings", { id: board.lesson });
    const threshold = isMes ? tried : tried * THRESHOLD_AT_FULL_SHARE;
    await api("PUT", "/lessons/{id}/settings", { id: board.lesson, body: { ...own, threshold } });
  }

  return (
    <FormDialog title={words.title} action={words.apply} onSubmit={apply} onClose={onClose}>
      {locked && <Notice>{settingsText.locked}</Notice>}
      <label class="field">
        <strong>{words.label(measure.format(tried))}</strong>
        <input
          type="range"
          min={0}
          max={measure.max}
          step={isMes ? 0.1 : 0.01}
          value={tried}
          aria-valuetext={measure.format(tried)}
          onInput={(event) => setTried(event.currentTarget.valueAsNumber)}
        />
      </label>
      {isMes && scored.length > 0 && mean !== null && (
        <p class="small muted">
          <strong>{words.geometric(measure.format(mean))}.</strong> {words.geometricWhy}
        </p>
      )}
      <Private>
        <p role="status">
          <strong>{words.under(under.length, scored.length)}.</strong> <span class="muted">{words.lasting}</span>
        </p>
        <ul class="would-flag small" tabIndex={0} aria-label={words.title}>
          {under.map(({ id, name, value }) => (
            <li key={id}>
              <bdi class="truncate">{name}</bdi> <span class="muted">{measure.format(value)}</span>
            </li>
          ))}
        </ul>
      </Private>
    </FormDialog>
  );
}
