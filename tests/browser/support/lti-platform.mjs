import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";

const here = import.meta.dirname;

export async function startPlatform(toolUrl) {
  const tools = join(here, "../../../scripts/python-tools");
  const bin = execFileSync(tools, ["lti", "lti1p3platform==0.1.8"], { encoding: "utf8", stdio: "pipe" }).trim();
  const script = [join(here, "lti_platform.py"), toolUrl];
  const child = spawn(join(bin, "python"), script, { stdio: ["ignore", "pipe", "inherit"] });
  process.on("exit", () => child.kill());
  const [site] = await once(createInterface(child.stdout), "line");
  const put = (path, body) => fetch(site + path, { method: "PUT", body: JSON.stringify(body) });
  return {
    site,
    change: (course) => put("/course", course),
    rotateKey: () => put("/new-key", {}),
    stop: () => child.kill(),
  };
}
