import { VideoOff } from "lucide-preact";
import { common } from "../text/common";
import { text } from "../text/student";
import { Button, Notice } from "../ui";
import type { Camera } from "./camera/camera";
import type { CameraProblem } from "./camera/problem";
import { CameraPicker } from "./CameraPicker";
import { OwnTabLink } from "./OwnTabLink";

interface Props {
  camera: Camera;
  problem: CameraProblem;
  onGiveUp: () => void;
}

export function CameraTrouble({ camera, problem, onGiveUp }: Props) {
  const { title, body } = text.problems[problem];
  return (
    <>
      <Notice tone="amber" icon={VideoOff} title={title}>
        {body}
      </Notice>
      <CameraPicker camera={camera} />
      <div class="lesson-actions">
        {problem === "framed" ? (
          <OwnTabLink />
        ) : (
          <Button look="primary" large onClick={() => camera.restart()}>
            {common.tryAgain}
          </Button>
        )}
        <Button large onClick={onGiveUp}>
          {text.join.withoutCamera}
        </Button>
      </div>
    </>
  );
}
