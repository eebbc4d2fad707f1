import { useLocation } from "preact-iso/router";
import { useState } from "preact/hooks";
import { api } from "../../net/api";
import type { LabelLevel, NewStudy, StudyOverview } from "../../protocol";
import { text } from "../../text/studies";
import { Button, Check, Field, FormDialog, Select } from "../../ui";

const words = text.form;
const [FEWEST_LABELS, MOST_LABELS] = [2, 9];

export function NewStudyDialog({
  overview: { classes, schemes },
  onClose,
}: {
  overview: StudyOverview;
  onClose: () => void;
}) {
  const { route } = useLocation();
  const [clips, setClips] = useState(false);
  const [ownLabels, setOwnLabels] = useState(0);
  const numbers = Array.from({ length: ownLabels }, (_, index) => index + 1);

  async function open(value: (name: string) => string) {
    const labels = numbers.map((number) => ({
      title: value(`label${number}`),
      definition: value(`definition${number}`),
      example: value(`example${number}`),
    }));
    const study: NewStudy = {
      name: value("name"),
      purpose: value("purpose"),
      classes: classes.map(({ id }) => id).filter(value),
      schemes: schemes.map(({ key }) => key).filter(value),
      own_scheme: ownLabels ? { title: value("title"), level: value("level") as LabelLevel, labels } : undefined,
      window_seconds: Number(value("window_seconds")),
      retention_days: Number(value("retention_days")),
      clip_plan: clips
        ? { seconds: Number(value("clip_plan.seconds")), every_minutes: Number(value("clip_plan.every_minutes")) }
        : undefined,
      uploads: !!value("uploads"),
      embedding: !!value("embedding"),
    };
    route(`/school/studies/${(await api("POST", "/studies", { body: study })).id}`);
  }

  return (
    <FormDialog title={words.open} action={words.action} onSubmit={open} onClose={onClose}>
      <Field name="name" label={text.name} autocomplete="off" />
      <Field name="purpose" label={words.purpose} help={words.purposeHelp} autocomplete="off" />
      <fieldset class="study-fields capped">
        <legend>{words.classes}</legend>
        {classes.map(({ id, name }) => (
          <Check key={id} name={id}>
            {name}
          </Check>
        ))}
      </fieldset>
      <fieldset class="study-fields">
        <legend>{words.schemes}</legend>
        {schemes.map(({ key, title }) => (
          <Check key={key} name={key}>
            {title}
          </Check>
        ))}
        <Check name="own" onChange={(on) => setOwnLabels(on ? FEWEST_LABELS : 0)}>
          {words.own}
        </Check>
      </fieldset>
      {ownLabels > 0 && (
        <div class="card stack">
          <div class="study-fields">
            <Field name="title" label={words.ownTitle} />
            <Select
              name="level"
              label={text.level}
              options={Object.entries(text.levels).map(([id, name]) => ({ id, name }))}
            />
          </div>
          {numbers.map((number) => (
            <div key={number} class="study-fields">
              {(["label", "definition", "example"] as const).map((part) => (
                <Field key={part} name={`${part}${number}`} label={words[part](number)} autocomplete="off" />
              ))}
            </div>
          ))}
          <div class="row">
            <Button onClick={() => setOwnLabels(Math.min(MOST_LABELS, ownLabels + 1))}>{words.addLabel}</Button>
            <Button onClick={() => setOwnLabels(Math.max(FEWEST_LABELS, ownLabels - 1))}>{words.removeLabel}</Button>
          </div>
        </div>
      )}
      <div class="study-fields">
        <Field name="window_seconds" type="number" label={words.window} min={2} max={30} defaultValue="8" />
        <Field name="retention_days" type="number" label={words.retention} min={1} max={730} defaultValue="90" />
      </div>
      <fieldset class="stack">
        <legend>{words.asks}</legend>
        <Check name="clips" onChange={setClips}>
          {words.clips}
        </Check>
        {clips && (
          <div class="study-fields">
            <Field
              name="clip_plan.seconds"
              type="number"
              label={words.clipSeconds}
              min={2}
              max={300}
              defaultValue="40"
            />
            <Field
              name="clip_plan.every_minutes"
              type="number"
              label={words.clipEvery}
              min={1}
              max={1440}
              defaultValue="15"
            />
          </div>
        )}
        <Check name="uploads">{words.uploads}</Check>
        <Check name="embedding">{words.embedding}</Check>
      </fieldset>
    </FormDialog>
  );
}
