import { BellOff, Check as Tick, FlagOff } from "lucide-preact";
import { api } from "../../net/api";
import { useAction } from "../../net/useAction";
import type { ResolvedSettings } from "../../protocol";
import { describePresence, describeStatus } from "../../readings/describe";
import { duration } from "../../text/format";
import { lessonText } from "../../text/lesson";
import { Badge, Button, Check, InfoDialog, Notice } from "../../ui";
import { act, judge } from "./actions";
import type { Board, LiveStudent } from "./board";
import { needOf } from "./needs";
import { NudgeForm } from "./NudgeForm";
import { StudentTimeline } from "./StudentTimeline";

const SNOOZE_MINUTES = 10;
const TIMELINE_STEP_MS = 5000;

interface Props {
  student: LiveStudent;
  board: Board;
  settings: ResolvedSettings;
  onClose: () => void;
}

export function StudentDialog({ student, board, settings, onClose }: Props) {
  const words = lessonText.student;
  const { run, refusal } = useAction();
  const { lesson } = board;
  const { id, name, status, care } = student.tile.value;
  const now = board.nowMs.value;
  const named = !settings.totals_only;
  const described = (named ? describeStatus : describePresence)(status);
  const need = needOf(student);
  const flag = student.flag.value;
  const reachable = status.presence !== "disconnected" && !care.exempt;
  const snoozed = care.snoozed_until_ms;
  const snooze = () =>
    run(act(lesson, { type: "snooze", student: id, minutes: snoozed === null ? SNOOZE_MINUTES : 0 }));
  const exempt = (on: boolean) => run(api("PUT", "/students/{id}/exempt", { id, body: { exempt: on } }));
  const remove = (removed: boolean) =>
    run(api("PUT", "/lessons/{id}/removal", { id: lesson, body: { student: id, removed } }));
  return (
    <InfoDialog title={name} onClose={onClose}>
      <div class="row student-now">
        <Badge tone={described.tone} icon={described.icon}>
          {described.label}
        </Badge>
        {need && (
          <Badge tone={need.tone} icon={need.icon}>
            {need.label} · {duration(now - need.sinceMs)}
          </Badge>
        )}
        {snoozed !== null && <Badge icon={BellOff}>{words.snoozed(duration(snoozed - now))}</Badge>}
      </div>
      {flag?.kind === "expression" && <p class="small muted">{words.puzzled}</p>}
      {refusal && <Notice tone="red">{refusal}</Notice>}
      <div class="row">
        {need && !need.acknowledged && (
          <Button icon={Tick} onClick={() => run(act(lesson, { type: "acknowledge", student: id }), onClose)}>
            {words.acknowledge}
          </Button>
        )}
        {named && reachable && (
          <Button icon={BellOff} onClick={snooze}>
            {snoozed === null ? words.snooze(SNOOZE_MINUTES) : words.wake}
          </Button>
        )}
        {flag && (
          <Button icon={FlagOff} onClick={() => run(judge(lesson, id, flag, true), onClose)}>
            {words.wrong}
          </Button>
        )}
      </div>
      {named && <StudentTimeline lesson={lesson} student={id} version={Math.floor(now / TIMELINE_STEP_MS)} />}
      {reachable && <NudgeForm lesson={lesson} student={id} sinceLastMs={now - (care.nudged_ms ?? -Infinity)} />}
      <div class="divided choices">
        <Check checked={care.exempt} onChange={exempt}>
          {words.exempt}
          <br />
          <span class="small muted">{words.exemptHelp}</span>
        </Check>
        <Check checked={care.removed} onChange={remove}>
          {words.remove}
          <br />
          <span class="small muted">{words.removeHelp}</span>
        </Check>
      </div>
    </InfoDialog>
  );
}
