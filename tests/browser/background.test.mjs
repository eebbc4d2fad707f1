import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { after, before, test } from "node:test";
import { chromium } from "playwright-core";
import { cameraFrom, CHROMIUM, QUIET, until } from "./support/browser.mjs";
import { Student } from "./support/people.mjs";
import { film, scratchPath } from "./support/programs.mjs";
import { Server } from "./support/server.mjs";

let server, display, headed, browser;

// Playwright's own launch turns off background throttling and keeps every page visible.
before(async () => {
  server = await Server.withSchool();
  display = spawn("Xvfb", ["-displayfd", "1", "-screen", "0", "1280x900x24"], { stdio: ["ignore", "pipe", "ignore"] });
  const [number] = await once(createInterface(display.stdout), "line");
  const args = [
    ...QUIET,
    ...cameraFrom(film("watching:4")),
    ...(process.getuid() === 0 ? ["--no-sandbox"] : []),
    "--ozone-platform=x11",
    "--use-fake-ui-for-media-stream",
    "--remote-debugging-port=0",
    `--user-data-dir=${scratchPath("profile")}`,
    "about:blank",
  ];
  headed = spawn(CHROMIUM, args, {
    env: { ...process.env, DISPLAY: `:${number}` },
    stdio: ["ignore", "ignore", "pipe"],
  });
  let log = "";
  headed.stderr.on("data", (text) => (log += text));
  const [endpoint] = await until("Chromium listens", () => /ws:\S+(?=\s)/.exec(log));
  browser = await chromium.connectOverCDP(endpoint, { noDefaults: true });
});

after(async () => {
  for (const program of [headed, display]) if (program?.kill()) await once(program, "exit");
  await server.stop();
});

for (const trackProcessor of [true, false]) {
  test(`a background tab keeps the pace ${trackProcessor ? "with" : "without"} MediaStreamTrackProcessor`, async (t) => {
    const [context] = browser.contexts();
    const student = await Student.watch(await context.newPage());
    t.after(() => student.page.close());
    if (!trackProcessor) await student.page.addInitScript(() => delete window.MediaStreamTrackProcessor);
    await student.page.goto((await server.newLesson()).joinUrl);
    await student.join("Ada");
    await student.sendsFrames();

    await context.pages()[0].bringToFront();
    await until("the tab is hidden", () => student.page.evaluate(() => document.hidden));
    const first = student.frames.length;
    await student.sendsFrames(21);
    assert.ok(await student.page.evaluate(() => document.hidden));

    // A throttled page would send one frame a second at most.
    const times = student.frames.slice(first).map((frame) => frame.readDoubleLE(4));
    const gaps = times.slice(1).map((time, index) => time - times[index]);
    const median = gaps.sort((one, other) => one - other)[gaps.length >> 1];
    const asked = 1000 / student.received.findLast(({ type }) => type === "pace").fps;
    assert.ok(median < 1.5 * asked && asked < 500, `a frame every ${median} ms, for ${asked} ms asked`);
    const { status } = student.received.findLast(({ type }) => type === "reading");
    assert.equal(status.attention, "screen", "the picture is live, not frozen");
  });
}
