import { Coffee, Lightbulb, LogOut, Pause, ShieldCheck, Video, VideoOff, WifiOff } from "lucide-preact";
import { text } from "../text/student";
import { Badge, Button, Heading, Notice } from "../ui";
import { AlertOptions } from "./AlertOptions";
import type { Attendance } from "./attendance";
import { CalibrationStep } from "./CalibrationStep";
import { CameraOptions } from "./CameraOptions";
import { CameraTrouble } from "./CameraTrouble";
import { CheckIn } from "./CheckIn";
import { HelpButton } from "./HelpButton";
import { Hint } from "./Hint";
import { Nudge } from "./Nudge";
import { OwnStatus } from "./OwnStatus";
import { PhoneButton } from "./PhoneButton";
import { QuestionCard } from "./questions/QuestionCard";

export function LessonCard({ attendance, title }: { attendance: Attendance; title: string }) {
  const words = text.lesson;
  const { camera, calibrator, exchange } = attendance;
  const track = camera.track.value;
  const problem = camera.problem.value;
  const step = calibrator.step.value;
  const online = attendance.online.value;
  const wanted = attendance.wantsCamera.value;
  const onBreak = attendance.onBreak.value;
  const barred = attendance.cameraAllowed.value === false;
  const calibrating = track && step && step.phase !== "done";
  // Someone who has not yet agreed is shown what they would agree to.
  const toggle = () => attendance.choose(wanted ? false : attendance.consented.value || undefined);
  const phone = <PhoneButton secret={attendance.identity.secret} />;

  return (
    <>
      <div class="row spread">
        <Heading title={title} />
        <Badge tone={track ? "good" : "plain"} icon={track ? Video : VideoOff}>
          {track ? words.cameraOn : words.cameraOff}
        </Badge>
      </div>
      <div class="stack">
        <Nudge nudge={exchange.nudge} />
        <QuestionCard secret={attendance.identity.secret} changes={attendance.changes.questions.value} />
        {!online && (
          <Notice tone="amber" icon={WifiOff}>
            {words.reconnecting}
          </Notice>
        )}
        {onBreak && (
          <Notice tone="good" icon={Coffee} title={words.breakTitle}>
            {words.breakBody}
          </Notice>
        )}
        {barred && <Notice icon={ShieldCheck}>{words.guardian}</Notice>}
        {online && wanted && !track && !problem && <Notice icon={Video}>{words.starting}</Notice>}
        {step?.phase === "done" && <Notice tone="good">{text.calibration.done}</Notice>}
        {problem ? (
          <>
            <CameraTrouble camera={camera} problem={problem} onGiveUp={() => attendance.choose(false)} />
            {problem !== "insecure" && phone}
          </>
        ) : calibrating ? (
          <CalibrationStep calibrator={calibrator} step={step} camera={camera} track={track} />
        ) : (
          <OwnStatus status={attendance.status} online={online} terms={attendance.terms.value} />
        )}
        {track && <Hint status={attendance.status} refusal={attendance.refusal} />}
        {track && !calibrating && exchange.baselineInDoubt.value && (
          <Notice icon={Lightbulb} title={words.hint}>
            {words.wrongFlag}
          </Notice>
        )}
        <div class="lesson-actions">
          {!problem && !onBreak && !barred && (
            <Button large look={wanted ? undefined : "primary"} icon={wanted ? Pause : Video} onClick={toggle}>
              {wanted ? words.pause : words.resume}
            </Button>
          )}
          <Button large icon={LogOut} onClick={() => attendance.leave()}>
            {words.leave}
          </Button>
        </div>
        {online && <HelpButton exchange={exchange} />}
        {online && <CheckIn exchange={exchange} />}
        {track && !calibrating && (
          <>
            <p class="small muted">{words.background}</p>
            <CameraOptions camera={camera} track={track} calibrator={calibrator}>
              {phone}
            </CameraOptions>
          </>
        )}
        <AlertOptions />
      </div>
    </>
  );
}
