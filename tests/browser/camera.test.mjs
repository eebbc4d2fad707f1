import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { assertAccessible, button, cameraFrom, launch, shows, until } from "./support/browser.mjs";
import { AGREE, NO_CAMERA, Student } from "./support/people.mjs";
import { film } from "./support/programs.mjs";
import { Server } from "./support/server.mjs";

const server = await Server.withSchool();
const lesson = await server.newLesson();
const browser = await launch([
  ...cameraFrom(film("covered:1")),
  "--deny-permission-prompts",
  "--host-resolver-rules=MAP school.test 127.0.0.1",
]);
after(() => Promise.all([server.stop(), browser.close()]));

async function joined(t, options, using = browser) {
  const student = await Student.open(t, using, lesson.joinUrl, options);
  await student.join("Ada");
  return student;
}

/** Puts the test between the page and the server. `toPage` may change a message, or return nothing to withhold it. */
async function joinedThrough(t, toPage, { fakeClock } = {}) {
  const link = { frames: [] };
  const prepare = async (page) => {
    if (fakeClock) await page.clock.install();
    await page.routeWebSocket(/socket/, (socket) => {
      const upstream = socket.connectToServer();
      link.tell = (message) => socket.send(JSON.stringify(message));
      socket.onMessage((message) => {
        if (typeof message !== "string") link.frames.push(message);
        upstream.send(message);
      });
      upstream.onMessage((text) => {
        const message = toPage(JSON.parse(text));
        if (message) link.tell(message);
      });
    });
  };
  return { link, student: await joined(t, { prepare }) };
}

test("a denied camera is explained, and the student can stay without it", async (t) => {
  const student = await joined(t, { permissions: [] });
  await shows(student.page, "The camera is not allowed");
  await assertAccessible(student.page);
  await student.press(NO_CAMERA);
  await button(student.page, "Turn on my camera").waitFor();
  assert.deepEqual(student.sent, ["hello"]);
});

test("a missing camera is explained", async (t) => {
  const cameraless = await launch(["--use-fake-device-for-media-stream=device-count=0"]);
  const student = await joined(t, {}, cameraless);
  t.after(() => cameraless.close());
  await shows(student.page, "No camera was found");
});

test("a busy camera is explained, and starts by itself once it is free", async (t) => {
  const prepare = (page) => page.addInitScript(() => (window.cameraError = "NotReadableError"));
  const student = await joined(t, { prepare });
  await shows(student.page, "Another program is using the camera");
  await student.page.evaluate(() => delete window.cameraError);
  await student.sendsFrames();
});

test("the student can choose among cameras", async (t) => {
  const twoCameras = await launch(["--use-fake-device-for-media-stream=device-count=2"]);
  const student = await joined(t, {}, twoCameras);
  t.after(() => twoCameras.close());
  await student.page.getByRole("combobox", { name: "Camera" }).selectOption({ label: "fake_device_1" });
  await student.page.waitForFunction(() => window.tracks.at(-1).label === "fake_device_1");
  await shows(student.page, "Keep looking");
  await student.sendsFrames();
  assert.equal(await student.liveTracks(), 1);
});

test("when a camera is unplugged and another takes over, the student is asked before a screen is measured", async (t) => {
  const twoCameras = await launch(["--use-fake-device-for-media-stream=device-count=2"]);
  const student = await joined(t, {}, twoCameras);
  t.after(() => twoCameras.close());
  await student.sendsFrames();
  const sent = [];
  await student.page.exposeFunction("noteSent", (type) => sent.push(type));
  await student.page.evaluate(() => {
    const { send } = WebSocket.prototype;
    WebSocket.prototype.send = function (message) {
      if (typeof message === "string") window.noteSent(JSON.parse(message).type);
      send.call(this, message);
    };
    const open = navigator.mediaDevices.getUserMedia;
    navigator.mediaDevices.getUserMedia = async () => {
      const other = (await navigator.mediaDevices.enumerateDevices()).find(({ label }) => label === "fake_device_1");
      return open({ video: { deviceId: { exact: other.deviceId } } });
    };
    window.tracks[0].stop();
    window.tracks[0].dispatchEvent(new Event("ended"));
  });
  await until("the change is told", () => sent.includes("camera_changed"));
  await student.sendsFrames(10);
  assert.ok(!sent.includes("calibrate"), sent.join());
  await student.press("Start");
  await until("the step is asked for", () => sent.includes("calibrate"));
});

test("over plain HTTP the student is told why there is no camera", async (t) => {
  const { page } = await Student.open(t, browser, lesson.joinUrl.replace(/127\.0\.0\.1|localhost/, "school.test"));
  await shows(page, "The camera needs a secure link");
  await button(page, NO_CAMERA).waitFor();
  assert.equal(await button(page, AGREE).count(), 0);
});

test("in a frame that blocks the camera, the page offers a tab of its own", async (t) => {
  const portal = createServer((_request, response) => {
    response.setHeader("content-type", "text/html").end(`<iframe src="${lesson.joinUrl}" height="900"></iframe>`);
  }).listen(0, "127.0.0.1");
  await once(portal, "listening");
  const { page } = await Student.open(t, browser, `http://127.0.0.1:${portal.address().port}`);
  t.after(() => portal.close());
  const frame = page.frameLocator("iframe");
  await shows(frame, "The camera is blocked inside this page");
  const [tab] = await Promise.all([
    page.context().waitForEvent("page"),
    frame.getByRole("link", { name: "Open in its own tab" }).click(),
  ]);
  await button(tab, AGREE).waitFor();
});

test("a covered camera brings a private hint", async (t) => {
  const student = await joined(t);
  await shows(student.page, "Check whether a shutter or a sticker covers the camera");
});

test("a muted track sends nothing, and resumes by itself", async (t) => {
  const student = await joined(t);
  await student.sendsFrames();
  await student.page.evaluate(() =>
    Object.defineProperty(window.tracks[0], "muted", { value: true, configurable: true }),
  );
  await shows(student.page, "No pictures are arriving");
  await student.page.evaluate(() => delete window.tracks[0].muted);
  await student.sendsFrames();
});

test("frames hold the region and size that the server asks for", async (t) => {
  const { link, student } = await joinedThrough(t, (message) => message.type !== "pace" && message);
  await shows(student.page, "Camera on");
  const { width, height } = await student.page.evaluate(() => window.tracks[0].getSettings());

  async function frameFor(region, longest_side) {
    link.tell({ type: "pace", fps: 10, view: { region, longest_side, quality: 50 } });
    const later = link.frames.length + 3;
    const frame = await until("a later frame comes", () => link.frames[later]);
    assert.ok(!frame.includes("ICC_PROFILE"));
    const size = await student.page.evaluate(
      async (bytes) => {
        const image = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
        return [image.width, image.height];
      },
      [...frame.subarray(24)],
    );
    return { sides: [12, 14, 16, 18, 20, 22].map((offset) => frame.readUInt16LE(offset)), size };
  }

  const region = { x: 30, y: 20, width: 200, height: 150 };
  const sides = [30, 20, 200, 150, width, height];
  assert.deepEqual(await frameFor(region, 100), { sides, size: [100, 75] });
  assert.deepEqual(await frameFor(region, 400), { sides, size: [200, 150] });
  const whole = { sides: [0, 0, width, height, width, height], size: [width / 2, height / 2] };
  assert.deepEqual(await frameFor({ ...region, x: width - 199 }, width / 2), whole);
});

test("on a slow link no backlog forms, and the next frame is a fresh one", async (t) => {
  const { link } = await joinedThrough(t, (message) => !message.frame && message);
  await until("two frames are under way", () => link.frames.length >= 2);
  await sleep(1500);
  assert.equal(link.frames.length, 2);
  link.tell({ type: "dropped", frame: link.frames[0].readUInt32LE(0) });
  const next = await until("the next frame comes", () => link.frames[2]);
  assert.ok(next.readDoubleLE(4) - link.frames[1].readDoubleLE(4) >= 1500);
});

test("a silent link is noticed, turns the camera off in time, and resumes by itself", async (t) => {
  let silent = false;
  const { link, student } = await joinedThrough(t, (message) => !silent && message, { fakeClock: true });
  await until("a frame comes", () => link.frames[0]);
  silent = true;
  await student.page.clock.fastForward(13_000);
  await shows(student.page, "The connection dropped");
  await student.page.clock.fastForward(21_000);
  await student.cameraStops();

  silent = false;
  const next = link.frames.length;
  await student.page.clock.fastForward(13_000);
  await until("frames come again", () => link.frames[next]);
  assert.equal(await student.liveTracks(), 1);
});

test("a full server is explained with the camera off, and disturbs nobody who is in", async (t) => {
  const small = await Server.withSchool(["--max-students", "1"]);
  t.after(() => small.stop());
  const { joinUrl } = await small.newLesson();
  const [first, second] = [await Student.open(t, browser, joinUrl), await Student.open(t, browser, joinUrl)];
  await first.join("Ada");
  await first.sendsFrames(1);
  await second.join("Bo");
  await shows(second.page, "The server is full");
  assert.equal(await second.liveTracks(), 0);
  await first.sendsFrames();
});
