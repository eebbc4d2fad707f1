import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { until } from "./support/browser.mjs";
import { RAPT } from "./support/programs.mjs";

const TUTOR = fileURLToPath(new URL("../../docs/examples/tutor.mjs", import.meta.url));

/** Returns what it has printed so far. */
function start(t, program, ...args) {
  const child = spawn(program, args);
  const printed = { out: "", err: "" };
  child.stdout.on("data", (text) => (printed.out += text));
  child.stderr.on("data", (text) => (printed.err += text));
  t.after(() => child.kill() && once(child, "exit"));
  return printed;
}

test("the example tutor runs against the demo, and steps in when a student looks away", async (t) => {
  const demo = start(t, RAPT, "demo", "--listen", "127.0.0.1:0", "--students", "3");
  const [token] = await until("the demo prints a token", () => /rapt_\S+/.exec(demo.out));
  const tutor = start(t, process.execPath, TUTOR, new URL(/http\S+/.exec(demo.out)[0]).origin, token);
  await until("the tutor offers a hint", () => tutor.err || /Offered \S+ a hint on fractions-\d+/.test(tutor.out));
  assert.equal(tutor.err, "");
  assert.match(tutor.out, /^Teaching \d+ students of Year 9 Science/);
});
