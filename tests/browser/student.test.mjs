import assert from "node:assert/strict";
import { after, test } from "node:test";
import { assertAccessible, button, cameraFrom, launch, shows, until } from "./support/browser.mjs";
import { AGREE, NO_CAMERA, openAsTeacher, Student, tileOf } from "./support/people.mjs";
import { film } from "./support/programs.mjs";
import { Server } from "./support/server.mjs";

const server = await Server.withSchool();
const browser = await launch(cameraFrom(film("watching:4")));
after(() => Promise.all([server.stop(), browser.close()]));

const tracksOpened = (student) => student.page.evaluate(() => window.tracks.length);

async function inLesson(t, name, choice) {
  const lesson = await server.newLesson();
  const teacher = await openAsTeacher(t, browser, server, lesson.url);
  const student = await Student.open(t, browser, lesson.joinUrl);
  await student.join(name, choice);
  return { lesson, teacher, student, tile: tileOf(teacher, name) };
}

test("the camera waits for the lesson and for consent, in every lesson", async (t) => {
  const group = await server.newClass();
  const student = await Student.open(t, browser, `${server.url}/join`);
  await student.page.getByLabel("Class code").fill("nosuchclass");
  await student.press("Continue");
  await shows(student.page, "No class has this code");
  await student.page.getByLabel("Class code").fill(group.join_code.toLowerCase());
  await student.press("Continue");
  await student.join("Ada", "Join and wait for the lesson");
  await shows(student.page, "Waiting for the lesson");
  await assertAccessible(student.page);

  const first = await server.newLesson(group);
  await shows(student.page, "The lesson has started");
  await assertAccessible(student.page);
  assert.equal(await tracksOpened(student), 0);
  assert.deepEqual(student.sent, ["hello"]);
  await student.press(AGREE);
  await student.sendsFrames();
  assert.deepEqual(student.sent.slice(0, 4), ["hello", "consent", "camera", "frame"]);
  assert.deepEqual(await student.page.context().cookies(), []);

  await server.api("POST", `/lessons/${first.id}/end`);
  await student.cameraStops();
  const sent = student.frames.length;
  await server.newLesson(group);
  await shows(student.page, "The lesson has started");
  assert.equal(await tracksOpened(student), 1);
  await student.page.reload();
  await shows(student.page, "The lesson has started");
  assert.equal(await tracksOpened(student), 0);
  assert.equal(student.frames.length, sent);
});

test("an address with a space in its code finds the class", async (t) => {
  const { join_code: code, name } = await server.newClass();
  const student = await Student.open(t, browser, `${server.url}/join/${code.slice(0, 4)} ${code.slice(4)}`);
  await shows(student.page, name);
});

test("a student measures their screens, pauses and leaves", async (t) => {
  const { student, tile } = await inLesson(t, "Grace");
  await shows(student.page, "Look at where the lesson is");
  await assertAccessible(student.page);
  await student.press("Start");
  await shows(student.page, "All set");
  await shows(student.page, "Facing the screen");
  await student.page.getByText("Camera and screens").click();
  await assertAccessible(student.page);
  await student.press("Add a second screen");
  await student.press("Start");
  await shows(student.page, "All set");
  assert.equal(student.sent.filter((type) => type === "calibrate").length, 2);

  await student.press("Pause");
  await student.cameraStops();
  await shows(tile, "Camera off");
  await student.press("Turn on my camera");
  await shows(tile, "Facing the screen");
  await student.press("Leave");
  await student.cameraStops();
  await shows(tile, "Not connected");
});

test("a reload, a second tab and a restart of the server keep one tile", async (t) => {
  const { lesson, teacher, student, tile } = await inLesson(t, "Alan");
  await until("there is a baseline", () => student.received.some(({ type }) => type === "calibrated"));
  await student.page.reload();
  await student.sendsFrames();
  await shows(student.page, "Facing the screen");

  await server.stop();
  await shows(teacher, "what you see is out of date");
  await shows(student.page, "The connection dropped");
  await server.startAgain();
  await student.sendsFrames();
  await teacher.getByText("what you see is out of date").waitFor({ state: "detached" });
  await shows(tile, "Facing the screen");

  const second = await Student.watch(await student.page.context().newPage());
  await second.page.goto(lesson.joinUrl);
  await shows(student.page, "Open in another tab");
  await student.cameraStops();
  await shows(tile, "Camera off");
  await second.press("Turn on my camera");
  await shows(tile, "Facing the screen");
  assert.equal(await teacher.locator(".tile").count(), 1);
});

test("a name with markup stays text, a namesake is someone else, and erasing removes one of them", async (t) => {
  const name = `<img src=x><b>李 & "Bo"</b>`;
  const { lesson, teacher, student, tile } = await inLesson(t, name, NO_CAMERA);
  await shows(tile, "Camera off");
  await shows(student.page, `Joined as ${name}`);
  for (const page of [teacher, student.page]) assert.equal(await page.locator("img[src=x], b").count(), 0);
  await student.press("Turn on my camera");
  await shows(student.page, "Nobody sees your video");
  assert.equal(await tracksOpened(student), 0);

  const namesake = await Student.open(t, browser, lesson.joinUrl);
  await namesake.join(name, NO_CAMERA);
  await until("there are two tiles", async () => (await tile.count()) === 2);

  await student.press("My data");
  await student.press("Erase my data");
  await button(student.page.getByRole("dialog", { name: "Erase your data?" }), "Erase my data").click();
  await shows(student.page, "Your data has been erased");
  await until("one tile is left", async () => (await tile.count()) === 1);
  assert.deepEqual(await student.page.evaluate(() => Object.keys(localStorage)), []);
  assert.equal((await server.api("GET", `/classes/${lesson.class_id}/students`)).length, 1);
});

test("Enter in the name field is not consent", async (t) => {
  const student = await Student.open(t, browser, (await server.newLesson()).joinUrl);
  await student.page.getByLabel("Your name").fill("Edsger");
  await student.page.keyboard.press("Enter");
  await assertAccessible(student.page);
  await student.page.keyboard.press("Tab");
  await student.page.keyboard.press("Tab");
  await student.page.keyboard.press("Enter");
  await shows(student.page, "Camera off");
  assert.equal(await tracksOpened(student), 0);
});

const CHANGED = "settings have changed, so your camera is off";
const setTotalsOnly = (lesson, totals_only) => server.api("PUT", `/lessons/${lesson.id}/settings`, { totals_only });

/** A lesson that keeps totals only, and a student who has its join page open. */
async function invitedToTotals(t, options) {
  const group = await server.newClass();
  await server.api("PUT", `/classes/${group.id}/settings`, { totals_only: true });
  const lesson = await server.newLesson(group);
  const student = await Student.open(t, browser, lesson.joinUrl, options);
  await shows(student.page, "only into totals for the whole class");
  return { lesson, student };
}

test("consent is to the terms on the join page, and a change spends it", async (t) => {
  const { lesson, student } = await invitedToTotals(t);
  await shows(student.page, "Yours is kept without your name");
  await setTotalsOnly(lesson, false);
  await student.join("Ada");
  await shows(student.page, CHANGED);
  await shows(student.page, "whether you face the screen");
  await assertAccessible(student.page);

  await setTotalsOnly(lesson, true);
  await shows(student.page, "only into totals for the whole class");
  assert.equal(await tracksOpened(student), 0, "no camera starts by itself when the old terms come back");
  await student.press(AGREE);
  await student.sendsFrames();
  await student.page.reload();
  await until("it is sent again", () => student.consents.length === 2);
  assert.deepEqual(student.consents, Array(2).fill(["full", true]));
});

test("a consent that crosses a change of settings is asked for again", async (t) => {
  const consents = [];
  let release;
  const released = new Promise((resolve) => (release = resolve));
  // What the page sends after its hello is slow to arrive, and news of the change is lost.
  const prepare = (page) =>
    page.routeWebSocket(/socket/, (socket) => {
      const upstream = socket.connectToServer();
      let news = 0;
      upstream.onMessage((text) =>
        JSON.parse(text).type === "settings" && ++news === 1 ? release() : socket.send(text),
      );
      socket.onMessage(async (sent) => {
        const message = typeof sent === "string" ? JSON.parse(sent) : {};
        if (message.type === "consent") consents.push(message.totals_only);
        if (message.type !== "hello") await released;
        upstream.send(sent);
      });
    });
  const { lesson, student } = await invitedToTotals(t, { prepare });
  await student.join("Bo");
  await until("the consent is under way", () => consents.length > 0);
  await setTotalsOnly(lesson, false);
  await shows(student.page, CHANGED);
  await student.cameraStops();

  const again = new Date();
  await student.press(AGREE);
  const saved = "select consented_at from attendances where lesson_id = $1";
  assert.ok((await until("it is saved", async () => (await server.sql(saved, lesson.id))[0]?.consented_at)) >= again);
  assert.deepEqual(consents, [true, false]);
});

test("a school that starts to read expression must ask again", async (t) => {
  await server.api("PATCH", "/school", { mode: "attention_only" });
  const { student } = await inLesson(t, "Barbara");
  await student.sendsFrames();
  await server.api("PATCH", "/school", { mode: "full" });
  await shows(student.page, "your facial expression");
  await student.cameraStops();
});
