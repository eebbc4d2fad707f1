import { Bell, Bookmark, Coffee, Gauge, Lock, MessageCircleHeart } from "lucide-preact";
import { api } from "../../net/api";
import { useAction } from "../../net/useAction";
import type { ResolvedSettings } from "../../protocol";
import { lessonText } from "../../text/lesson";
import { Button, DialogButton, Field, FormButton, keysOf, Notice } from "../../ui";
import { AskButton } from "../problems/AskButton";
import { act, changeLesson } from "./actions";
import { AlertsDialog } from "./AlertsDialog";
import type { Board } from "./board";
import { ThresholdDialog } from "./ThresholdDialog";

export function Toolbar({ board, settings }: { board: Board; settings: ResolvedSettings }) {
  const { activity, tools } = lessonText;
  const { run, refusal } = useAction();
  const { lesson } = board;
  const locked = board.locked.value;
  const mark = (value: (name: string) => string) =>
    api("POST", "/lessons/{id}/markers", { id: lesson, body: { text: value("text") } });
  return (
    <>
      <div class="row spread toolbar">
        <div class="segments" role="group" aria-label={activity.label}>
          {keysOf(activity.names).map((name) => (
            <Button
              key={name}
              title={activity.help[name]}
              aria-pressed={name === settings.activity}
              onClick={() => name !== settings.activity && run(changeLesson(lesson, { activity: name }))}
            >
              {activity.names[name]}
            </Button>
          ))}
        </div>
        <div class="row">
          <AskButton lesson={lesson} />
          <FormButton
            look="quiet"
            icon={Bookmark}
            label={tools.marker}
            title={tools.markerTitle}
            action={tools.markerAction}
            onSubmit={mark}
          >
            <Field name="text" label={tools.markerLabel} help={tools.markerHelp} autocomplete="off" />
          </FormButton>
          <Button look="quiet" icon={MessageCircleHeart} onClick={() => run(act(lesson, { type: "ask_check_in" }))}>
            {tools.checkIn}
          </Button>
          {!settings.totals_only && (
            <DialogButton look="quiet" icon={Gauge} label={lessonText.threshold.button}>
              {(close) => <ThresholdDialog board={board} settings={settings} onClose={close} />}
            </DialogButton>
          )}
          <DialogButton look="quiet" icon={Bell} label={lessonText.alerts.button}>
            {(close) => <AlertsDialog onClose={close} />}
          </DialogButton>
          <Button
            look="quiet"
            icon={Lock}
            aria-pressed={locked}
            onClick={() => run(changeLesson(lesson, { locked: !locked }))}
          >
            {tools.lock}
          </Button>
        </div>
      </div>
      {refusal && <Notice tone="red">{refusal}</Notice>}
      {locked && <Notice icon={Lock}>{tools.locked}</Notice>}
      {settings.activity === "break" && (
        <Notice tone="good" icon={Coffee} title={activity.breakTitle}>
          {activity.breakBody}
        </Notice>
      )}
    </>
  );
}
