import assert from "node:assert/strict";
import { after, test } from "node:test";
import { cameraFrom, launch, shows, until } from "./support/browser.mjs";
import { openAsTeacher, Student, tileOf } from "./support/people.mjs";
import { film } from "./support/programs.mjs";
import { Server } from "./support/server.mjs";

const server = await Server.withSchool();
const browser = await launch(cameraFrom(film("watching:6")));
after(() => Promise.all([server.stop(), browser.close()]));

test("both pages outlast a kill -9, and then a reload while Postgres is away", async (t) => {
  const lesson = await server.newLesson();
  const teacher = await openAsTeacher(t, browser, server, lesson.url);
  const student = await Student.open(t, browser, lesson.joinUrl);
  await student.join("Ada");
  await until("there is a baseline", () => student.received.some(({ type }) => type === "calibrated"));
  const welcomes = () => student.received.filter(({ type }) => type === "welcome");

  await server.stop("SIGKILL");
  await shows(teacher, "what you see is out of date");
  await server.startAgain();
  await until("the student is back", () => welcomes().length === 2);
  await teacher.getByText("what you see is out of date").waitFor({ state: "detached" });
  await shows(tileOf(teacher, "Ada"), "Facing the screen");

  await server.allowDatabase(false);
  await Promise.all([teacher.reload(), student.page.reload()]);
  await shows(teacher, "Not saving just now");
  await until("the student is back again", () => welcomes().length === 3);
  await student.sendsFrames();
  await shows(tileOf(teacher, "Ada"), "Facing the screen");
  await server.allowDatabase(true);
  await teacher.getByText("Not saving just now").waitFor({ state: "detached" });

  assert.equal(await teacher.locator(".tile").count(), 1);
  for (const { lesson: id, calibrated, consented } of welcomes().slice(1)) {
    assert.deepEqual([id, calibrated, consented], [lesson.id, true, true]);
  }
});
