import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";

if (!process.env.RAPT_BIN) throw new Error("Set RAPT_BIN to the path of the rapt binary.");
export const RAPT = resolve(process.env.RAPT_BIN);
const FAKE_CAMERA = process.env.FAKE_CAMERA_BIN ?? join(dirname(RAPT), "examples", "fake_camera");

const scratch = mkdtempSync(join(tmpdir(), "rapt-browser-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

let made = 0;
export const scratchPath = (name) => join(scratch, `${made++}-${name}`);

/** Makes an MJPEG file of a simulated student from acts such as "watching:8". Chromium plays it in a loop. */
export function film(...acts) {
  const file = scratchPath("camera.mjpeg");
  execFileSync(FAKE_CAMERA, [file, ...acts]);
  return file;
}
