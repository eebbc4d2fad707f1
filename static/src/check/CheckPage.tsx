import { signal } from "@preact/signals";
import { CircleCheck } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { Camera } from "../student/camera/camera";
import { CameraPicker } from "../student/CameraPicker";
import { Preview } from "../student/Preview";
import { text } from "../text/check";
import { common } from "../text/common";
import { text as studentText } from "../text/student";
import { Button, Heading, Notice, Sheet } from "../ui";
import { Check } from "./Check";
import { checkSocket, type Finding } from "./socket";

const camera = new Camera();
const cameraIsWanted = signal(false);
const cameraHasWorked = signal(false);
const socket = signal<Finding>({ state: "running", says: text.socket.running });

async function trySocket() {
  socket.value = { state: "running", says: text.socket.running };
  socket.value = await checkSocket();
}

function switchCamera() {
  cameraIsWanted.value = !cameraIsWanted.value;
  if (cameraIsWanted.value) camera.start();
  else camera.stop();
}

function certificateFinding(): Finding {
  if (!isSecureContext) return { state: "failed", says: text.certificate.failed };
  return { state: "passed", says: location.protocol === "https:" ? text.certificate.passed : text.certificate.local };
}

function cameraFinding(): Finding {
  const problem = camera.problem.value;
  if (problem) {
    const { title, body } = studentText.problems[problem];
    const mayBePolicy = problem === "denied" || problem === "missing";
    return { state: "failed", says: `${title}. ${body} ${mayBePolicy ? text.camera.managed : ""}` };
  }
  if (cameraHasWorked.value) return { state: "passed", says: text.camera.passed };
  const state = cameraIsWanted.value ? "running" : "waiting";
  return { state, says: text.camera[state] };
}

export function CheckPage() {
  useEffect(() => void trySocket(), []);
  const [certificate, picture] = [certificateFinding(), cameraFinding()];
  const track = camera.track.value;
  return (
    <Sheet>
      <Heading title={text.title}>{text.lead}</Heading>
      <Check title={text.certificate.title} finding={certificate} />
      <Check title={text.socket.title} finding={socket.value}>
        {socket.value.state === "failed" && <Button onClick={() => void trySocket()}>{common.tryAgain}</Button>}
      </Check>
      <Check title={text.camera.title} finding={picture}>
        {track && (
          <div onPlayingCapture={() => (cameraHasWorked.value = true)}>
            <Preview track={track} />
          </div>
        )}
        {cameraIsWanted.value && <CameraPicker camera={camera} />}
        {picture.state === "failed" ? (
          <Button onClick={() => camera.restart()}>{common.tryAgain}</Button>
        ) : (
          <Button look={picture.state === "waiting" ? "primary" : undefined} onClick={switchCamera}>
            {cameraIsWanted.value ? text.camera.stop : text.camera.start}
          </Button>
        )}
      </Check>
      {[certificate, socket.value, picture].every(({ state }) => state === "passed") && (
        <Notice tone="good" icon={CircleCheck}>
          {text.ready}
        </Notice>
      )}
    </Sheet>
  );
}
