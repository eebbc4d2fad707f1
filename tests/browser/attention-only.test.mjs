import assert from "node:assert/strict";
import { after, test } from "node:test";
import { assertAccessible, button, cameraFrom, launch, newProfile, shows } from "./support/browser.mjs";
import { Student, tileOf } from "./support/people.mjs";
import { film } from "./support/programs.mjs";
import { ADMIN, Server } from "./support/server.mjs";

const server = await Server.start();
const browser = await launch(cameraFrom(film("watching:6", "looking-away:8")));
after(() => Promise.all([server.stop(), browser.close()]));

async function assertNoExpression(page) {
  assert.doesNotMatch(await page.content(), /\bMES\b|Engagement Score|[Ee]motion|expression\b|puzzled|[Ww]eights/);
}

test("a school set up in the EU runs a lesson with nothing from expression on any page", async (t) => {
  const teacher = await (await newProfile(t, browser)).newPage();
  await teacher.goto(server.setupUrl);
  await teacher.getByLabel("School’s name").fill("Lycée du Parc");
  assert.equal(await teacher.getByRole("radio", { checked: true }).count(), 0);
  await teacher.getByLabel("In the EU or EEA").check();
  await shows(teacher, "Your school will use attention-only mode");
  await teacher.getByLabel("Your name").fill(ADMIN.name);
  await teacher.getByLabel("Email").fill(ADMIN.email);
  await teacher.getByLabel("Password").fill(ADMIN.password);
  await assertAccessible(teacher);
  await button(teacher, "Create the school").click();
  await shows(teacher, "Make your first class");

  await server.api("POST", "/session", { email: ADMIN.email, password: ADMIN.password });
  const lesson = await server.newLesson();
  await teacher.goto(lesson.url);
  await button(teacher, "Settings").click();
  await teacher.getByLabel("Percent of time on task").fill("70");
  await assertNoExpression(teacher);
  await button(teacher, "Save").click();
  await teacher.getByRole("dialog").waitFor({ state: "detached" });
  const { effective } = await server.api("GET", `/lessons/${lesson.id}/settings`);
  assert.equal(effective.share_threshold.toFixed(9), "0.700000000");

  const student = await Student.open(t, browser, lesson.joinUrl);
  await shows(student.page, "your share of time on task");
  await assertNoExpression(student.page);
  await student.join("Émile");
  await student.press("Not now");
  const tile = tileOf(teacher, "Émile");
  await shows(tile, "100% On task");
  await shows(tile, "Flagged: Looking away");
  await shows(student.page, "your camera or screen has moved");
  await assertNoExpression(teacher);
  await assertNoExpression(student.page);
  await assertAccessible(teacher);

  await server.api("POST", `/lessons/${lesson.id}/end`);
  await shows(teacher.getByRole("row", { name: "Émile" }), /^\d+%$/);
  await shows(teacher, "1 flag");
  await button(teacher, "Émile").click();
  await shows(teacher, /Looking away at \d+:\d\d, for \d+ s/);
  await assertNoExpression(teacher);
  await teacher.keyboard.press("Escape");
  await student.press("My data");
  await shows(student.page, /On task \d+%/);
  await assertNoExpression(student.page);
  await teacher.getByRole("link", { name: "Lessons" }).click();
  await teacher.getByRole("columnheader", { name: "On task" }).waitFor();
  await assertNoExpression(teacher);
});
