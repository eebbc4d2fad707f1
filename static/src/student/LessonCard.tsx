import { LogOut, Pause, Video, VideoOff, WifiOff } from "lucide-preact";
import type { Mode } from "../protocol";
import { text } from "../text/student";
import { Badge } from "../ui/Badge";
import { Button } from "../ui/Button";
import { Heading } from "../ui/Heading";
import { Notice } from "../ui/Notice";
import type { Attendance } from "./attendance";
import { CalibrationStep } from "./CalibrationStep";
import { CameraOptions } from "./CameraOptions";
import { CameraTrouble } from "./CameraTrouble";
import { Hint } from "./Hint";
import { OwnStatus } from "./OwnStatus";

export function LessonCard({ attendance, mode, title }: { attendance: Attendance; mode: Mode; title: string }) {
  const { camera, calibrator } = attendance;
  const track = camera.track.value;
  const problem = camera.problem.value;
  const step = calibrator.step.value;
  const online = attendance.online.value;
  const wanted = attendance.wantsCamera.value;
  const calibrating = track && step && step.phase !== "done";
  // Someone who has not yet agreed is shown what they would agree to.
  const toggle = () => attendance.choose(wanted ? false : attendance.consented.value || undefined);

  return (
    <>
      <div class="row spread">
        <Heading title={title} />
        <Badge tone={track ? "good" : "plain"} icon={track ? Video : VideoOff}>
          {track ? text.lesson.cameraOn : text.lesson.cameraOff}
        </Badge>
      </div>
      <div class="stack">
        {!online && (
          <Notice tone="amber" icon={WifiOff}>
            {text.lesson.reconnecting}
          </Notice>
        )}
        {online && wanted && !track && !problem && <Notice icon={Video}>{text.lesson.starting}</Notice>}
        {step?.phase === "done" && <Notice tone="good">{text.calibration.done}</Notice>}
        {problem ? (
          <CameraTrouble camera={camera} problem={problem} onGiveUp={() => attendance.choose(false)} />
        ) : calibrating ? (
          <CalibrationStep calibrator={calibrator} step={step} camera={camera} track={track} />
        ) : (
          <OwnStatus status={attendance.status} online={online} mode={mode} />
        )}
        {track && <Hint status={attendance.status} refusal={attendance.refusal} />}
        <div class="lesson-actions">
          {!problem && (
            <Button large look={wanted ? undefined : "primary"} icon={wanted ? Pause : Video} onClick={toggle}>
              {wanted ? text.lesson.pause : text.lesson.resume}
            </Button>
          )}
          <Button large icon={LogOut} onClick={() => attendance.leave()}>
            {text.lesson.leave}
          </Button>
        </div>
        {track && !calibrating && (
          <>
            <p class="small muted">{text.lesson.background}</p>
            <CameraOptions camera={camera} track={track} calibrator={calibrator} />
          </>
        )}
      </div>
    </>
  );
}
