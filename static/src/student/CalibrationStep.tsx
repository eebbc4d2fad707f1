import { text } from "../text/student";
import { Button, Notice } from "../ui";
import type { Calibrator, Step } from "./calibrator";
import type { Camera } from "./camera/camera";
import { CameraPicker } from "./CameraPicker";
import { Preview } from "./Preview";

interface Props {
  calibrator: Calibrator;
  step: Step;
  camera: Camera;
  track: MediaStreamTrack;
}

export function CalibrationStep({ calibrator, step: { screen, phase, cameraMoved }, camera, track }: Props) {
  const words = text.calibration;
  const measuring = phase === "measuring";
  return (
    <section class="stack calibration">
      <div role="status">
        <h2>{words[screen].title}</h2>
        <p class="muted">
          {cameraMoved && `${words.moved} `}
          {words[screen].body}
        </p>
      </div>
      {/* A moving picture of oneself would draw the eyes away from the lesson. */}
      {measuring ? (
        <p class="preview measuring" role="status">
          {words.measuring}
        </p>
      ) : (
        <Preview track={track} />
      )}
      <CameraPicker camera={camera} />
      {phase === "failed" && <Notice tone="amber">{words.failed}</Notice>}
      <div class="lesson-actions">
        <Button look="primary" large aria-disabled={measuring} onClick={() => calibrator.measure(screen)}>
          {words.start}
        </Button>
        <Button large onClick={() => calibrator.close()}>
          {words.skip}
        </Button>
      </div>
    </section>
  );
}
