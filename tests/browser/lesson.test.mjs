import assert from "node:assert/strict";
import { after, test } from "node:test";
import { assertAccessible, button, cameraFrom, launch, shows, until } from "./support/browser.mjs";
import { openAsTeacher, Student, tileOf } from "./support/people.mjs";
import { film } from "./support/programs.mjs";
import { Server } from "./support/server.mjs";

const server = await Server.withSchool();
after(() => server.stop());

async function lessonWith(t, ...acts) {
  const browser = await launch(cameraFrom(film(...acts)));
  const lesson = await server.newLesson();
  const teacher = await openAsTeacher(t, browser, server, lesson.url);
  const student = await Student.open(t, browser, lesson.joinUrl);
  t.after(() => browser.close());
  await shows(teacher, "Waiting for students");
  await student.join("Ada Lovelace");
  const tile = tileOf(teacher, "Ada Lovelace");
  const needsMe = teacher.getByRole("region", { name: "Who needs me" });
  await shows(tile, "Facing the screen");
  await shows(tile, /^[3-5]\.\d$/);
  assert.equal(await tile.getAttribute("data-flag"), null);
  return { lesson, teacher, student, tile, needsMe };
}

test("a student who falls asleep is flagged, then cleared, and the lesson is saved", async (t) => {
  const { lesson, teacher, student, tile, needsMe } = await lessonWith(t, "watching:8", "asleep:10", "watching:10");

  await shows(tile, "Flagged: Eyes closed");
  assert.equal(await tile.getAttribute("data-flag"), "red");
  assert.match(await needsMe.getByRole("listitem").innerText(), /^Ada Lovelace\s+Eyes closed · \d+ s/);
  assert.equal(await teacher.title(), "Year 9 Maths · rapt");
  await student.press("Not now");
  await shows(student.page, "Flagged: Eyes closed");

  await shows(needsMe, "Nobody is flagged");
  await shows(tile, "Facing the screen");
  assert.equal(await tile.getAttribute("data-flag"), null);

  await button(teacher, "End lesson").click();
  await button(teacher.getByRole("dialog"), "End lesson").click();
  await shows(student.page, "The lesson has ended");
  await student.cameraStops();

  const flags = await until("the cleared flag is saved", async () => {
    const rows = await server.sql(
      "select kind::text, cause::text from flags where lesson_id = $1 and cleared_ms > raised_ms",
      lesson.id,
    );
    return rows.length > 0 && rows;
  });
  assert.deepEqual(flags, [{ kind: "low_engagement", cause: "eyes_closed" }]);
  const [saved] = await server.sql(
    "select sum(screen_ms)::int as screen, sum(eyes_closed_ms)::int as shut from summaries where lesson_id = $1",
    lesson.id,
  );
  assert.ok(saved.screen > 6000 && saved.shut > 6000, JSON.stringify(saved));

  const row = teacher.getByRole("row", { name: "Ada Lovelace" });
  await shows(row, "1 flag");
  await button(row, "Ada Lovelace").click();
  await shows(teacher.getByRole("dialog"), /Eyes closed at \d+:\d\d, for \d+ s/);
  await assertAccessible(teacher);

  await student.press("My data");
  await shows(student.page, /Eyes closed at \d+:\d\d, for \d+ s/);
  await assertAccessible(student.page);
});

test("a threshold changed over REST takes effect in the running lesson", async (t) => {
  const { lesson, teacher, tile, needsMe } = await lessonWith(t, "watching:4");
  const setThreshold = (threshold) => server.api("PUT", `/lessons/${lesson.id}/settings`, { threshold });

  await setThreshold(6);
  await shows(teacher, "Threshold 6.0");
  await shows(tile, "Flagged: May be puzzled");
  assert.equal(await tile.getAttribute("data-flag"), "amber");
  await assertAccessible(teacher);

  await teacher.keyboard.press("p");
  await shows(teacher, "Names and individual states are hidden");
  await teacher.reload();
  await shows(teacher, "Names and individual states are hidden");
  assert.doesNotMatch(await teacher.content(), /Ada|puzzled|Facing the screen/);
  assert.equal(await teacher.locator(".figure").innerText(), "–", "a class of one is that student");
  await teacher.keyboard.press("p");
  await shows(tile, "May be puzzled");

  await setThreshold(3);
  await shows(needsMe, "Nobody is flagged");
});
