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

let server, display, headed, endpoint;

// Playwright's own launch turns off the throttling of background tabs.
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
  const [, address] = await until("Chromium listens", () => /ws:\/\/([^/]+)\//.exec(log));
  endpoint = `http://${address}`;
});

after(async () => {
  for (const program of [headed, display]) if (program?.kill()) await once(program, "exit");
  await server.stop();
});

/** Runs in the page: notes each frame sent while it is hidden, and says in its title when there are enough. */
function recordHiddenFrames() {
  const record = (window.record = { times: [] });
  window.WebSocket = class extends WebSocket {
    constructor(url) {
      super(url);
      this.addEventListener("message", ({ data }) => {
        const message = JSON.parse(data);
        if (record.times.length < 20) record[message.type] = message;
      });
    }

    send(message) {
      super.send(message);
      if (!document.hidden || typeof message === "string") return;
      if (record.times.push(performance.now()) === 20) document.title = "recorded";
    }
  };
}

async function devTools(method, path) {
  return (await fetch(`${endpoint}/json/${path}`, { method })).json();
}

for (const trackProcessor of [true, false]) {
  const way = trackProcessor ? "with" : "without";
  test(`a background tab keeps the pace ${way} MediaStreamTrackProcessor`, async () => {
    const { joinUrl } = await server.newLesson();
    let browser = await chromium.connectOverCDP(endpoint);
    const student = await Student.watch(await browser.contexts()[0].newPage());
    await student.page.addInitScript(recordHiddenFrames);
    if (!trackProcessor) await student.page.addInitScript(() => delete window.MediaStreamTrackProcessor);
    await student.page.goto(joinUrl);
    await student.join("Ada");
    await student.sendsFrames();

    // A page stays visible for as long as Playwright is attached. This only detaches it.
    await browser.close();
    await devTools("PUT", "new?about:blank");
    await until("frames have come from a hidden tab", async () =>
      (await devTools("GET", "list")).some(({ title }) => title === "recorded"),
    );

    browser = await chromium.connectOverCDP(endpoint);
    const page = browser
      .contexts()[0]
      .pages()
      .find((tab) => tab.url() === joinUrl);
    const { times, pace, reading } = await page.evaluate(() => window.record);
    await page.close();
    await browser.close();

    // A throttled page would send one frame a second at most.
    const gaps = times.slice(1).map((time, index) => time - times[index]);
    const median = gaps.sort((one, other) => one - other)[gaps.length >> 1];
    const asked = 1000 / pace.fps;
    assert.ok(median < 1.5 * asked && asked < 500, `a frame every ${median} ms, for ${asked} ms asked`);
    assert.equal(reading.status.attention, "screen", "the picture is live, not frozen");
  });
}

test("a nudge is noticed from a background tab, by a title that names nobody", async () => {
  const lesson = await server.newLesson();
  const browser = await chromium.connectOverCDP(endpoint);
  const student = await Student.watch(await browser.contexts()[0].newPage());
  await student.page.goto(lesson.joinUrl);
  await student.join("Ada");
  await student.sendsFrames();
  await browser.close();
  await devTools("PUT", "new?about:blank");

  const [{ id }] = await server.api("GET", `/classes/${lesson.group.id}/students`);
  await server.api("POST", `/lessons/${lesson.id}/actions`, { type: "nudge", student: id, kind: "circle" });
  await until("the title changes", async () =>
    (await devTools("GET", "list")).some(({ title }) => title === "● Something for you in the lesson"),
  );
});
