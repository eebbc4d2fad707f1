import { Crosshair, MonitorSmartphone } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { text } from "../text/student";
import { Button } from "../ui";
import type { Calibrator } from "./calibrator";
import type { Camera } from "./camera/camera";
import { CameraPicker } from "./CameraPicker";
import { Preview } from "./Preview";

interface Props {
  camera: Camera;
  track: MediaStreamTrack;
  calibrator: Calibrator;
  children: ComponentChildren;
}

export function CameraOptions({ camera, track, calibrator, children }: Props) {
  const [open, setOpen] = useState(false);
  return (
    <details class="fold options" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{text.lesson.options}</summary>
      <div class="stack">
        {open && <Preview track={track} />}
        <CameraPicker camera={camera} />
        <div class="row">
          <Button icon={Crosshair} onClick={() => calibrator.open("main_screen")}>
            {text.lesson.redo}
          </Button>
          <Button icon={MonitorSmartphone} onClick={() => calibrator.open("second_screen")}>
            {text.lesson.addScreen}
          </Button>
          {children}
        </div>
      </div>
    </details>
  );
}
