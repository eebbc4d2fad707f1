import { useId } from "preact/hooks";
import { text } from "../text/student";
import type { Camera } from "./camera/camera";

export function CameraPicker({ camera }: { camera: Camera }) {
  const id = useId();
  const devices = camera.devices.value;
  if (devices.length < 2) return null;
  const inUse = camera.track.value?.getSettings().deviceId ?? camera.deviceId.value;
  const known = devices.some((device) => device.deviceId === inUse);
  return (
    <div class="field">
      <label for={id}>{text.lesson.camera}</label>
      <select id={id} value={known ? inUse : ""} onChange={(event) => camera.choose(event.currentTarget.value)}>
        {!known && <option value="">{text.lesson.defaultCamera}</option>}
        {devices.map(({ deviceId, label }, index) => (
          <option key={deviceId} value={deviceId}>
            {label || text.lesson.numberedCamera(index + 1)}
          </option>
        ))}
      </select>
    </div>
  );
}
