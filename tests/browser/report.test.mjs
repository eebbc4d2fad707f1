import assert from "node:assert/strict";
import { after, test } from "node:test";
import { assertAccessible, launch, shows, until } from "./support/browser.mjs";
import { joinCrowd, picturesIn } from "./support/crowd.mjs";
import { openAsTeacher } from "./support/people.mjs";
import { film } from "./support/programs.mjs";
import { Server } from "./support/server.mjs";

const [server, browser] = await Promise.all([Server.withSchool(), launch()]);
after(() => Promise.all([server.stop(), browser.close()]));

const PRESENTING = "Names and individual states are hidden";

/** An ended lesson of ten minutes. The first four students look away in the fifth, when any others are unseen. */
async function pastLesson(group, size) {
  const lesson = await server.newLesson(group);
  await server.api("POST", `/lessons/${lesson.id}/actions`, { type: "ask_check_in" });
  await server.api("POST", `/lessons/${lesson.id}/end`);
  const sql = (query, ...values) => server.sql(query, lesson.id, ...values);
  for (let n = 0; n < size; n++) {
    const { id } = await server.api("POST", `/join/${group.join_code}`, { name: `Pupil ${n}` });
    await sql("insert into attendances (lesson_id, student_id) values ($1, $2)", id);
    await sql(
      `insert into summaries select id, $2, 1, day, period, 5000 - away, 4 * (5000 - away), 5000, 5000 - away, 0, away, 0, 0, 0
       from lessons, generate_series(0, 119) period, cast(period / 12 = 4 as int) low, cast(5000 * low as int) away
       where id = $1 and ($3 or low = 0)`,
      id,
      n < 4,
    );
    await sql("insert into nudges values ($1, $2, 1000, 'circle', true, true)", id);
    await sql("insert into check_ins (lesson_id, voter, at_ms, feeling) values ($1, $2, 300000, 'bored')", n);
  }
  await sql(
    "insert into nudges select $1, student_id, 9000, null, true, false from nudges where lesson_id = $1 limit 1",
  );
  await sql(
    `update lessons set students = $2::int, covered = $2::int, screen_ms = 540000, wandering_ms = 60000, engaged_sum = 540000,
       score_ms = 600000, score_sum = 600000 * 3.7 where id = $1`,
    size,
  );
  return lesson;
}

/** Waits for each figure, presents, and returns those that are still in the page. */
async function keptWhilePresenting(page, figures) {
  for (const figure of figures) await until(figure, async () => figure.test(await page.locator("main").textContent()));
  await page.keyboard.press("p");
  await until("names are hidden", async () => !/Pupil|tutor log/.test(await page.locator("main").textContent()));
  const text = await page.locator("main").textContent();
  await page.keyboard.press("p");
  return figures.filter((figure) => figure.test(text));
}

test("no figure of fewer than five students is presented, in a report or on a class's page", async (t) => {
  const [small, large] = [await server.newClass(), await server.newClass()];
  await pastLesson(small, 4);
  const [four, five] = [await pastLesson(small, 4), await pastLesson(large, 5)];
  const ofAll = [/3\.7/, /Facing the screen/, /Bored \d/, /Focus circle\d+100%/, /· 4\.0 · covers/];
  const ofFew = [/Low point/, /No nudge\d0%/, /\+100 points/];

  const page = await openAsTeacher(t, browser, server, four.url);
  assert.deepEqual(await keptWhilePresenting(page, [...ofAll, ...ofFew, /Over the last lessons/]), []);
  await page.goto(five.url);
  assert.deepEqual(await keptWhilePresenting(page, [...ofAll, ...ofFew]), ofAll);
  await page.goto(`${server.url}/classes/${small.id}`);
  assert.deepEqual(await keptWhilePresenting(page, [/3\.7/, /Over the last lessons/]), []);

  await page.keyboard.press("p");
  await page.goto(four.url);
  for (const words of [PRESENTING, "Check-in: 4 answered", "Totals need 5 answers"]) await shows(page, words);
  await assertAccessible(page);
});

test("a report says when its lesson kept totals only, and why one check-in has no totals", async (t) => {
  const lesson = await server.newLesson();
  const teacher = await openAsTeacher(t, browser, server, lesson.url);
  const say = await joinCrowd(server, lesson, "Ada", picturesIn(film("watching:4")));
  const scored = "select 1 from summaries where lesson_id = $1 and screen_ms > 0";
  await until("she has a reading by name", async () => (await server.sql(scored, lesson.id)).length > 0);
  await server.api("POST", `/lessons/${lesson.id}/actions`, { type: "ask_check_in" });
  say({ type: "check_in", feeling: "bored" });
  await shows(teacher, "1 answered");
  for (const totals_only of [true, false, true]) {
    await server.api("PUT", `/lessons/${lesson.id}/settings`, { totals_only });
  }
  await server.api("POST", `/lessons/${lesson.id}/end`);

  await shows(teacher, /mode was on from 0:\d\d to 0:\d\d and from 0:\d\d to the end\. Nobody was flagged then/);
  await shows(teacher.getByRole("row", { name: "Ada" }), /^\d\.\d$/);
  for (const words of ["Check-in: 1 answered", "Totals need 3 answers"])
    await shows(teacher.locator(".moments"), words);
  assert.doesNotMatch(await teacher.locator("main").textContent(), /Bored/);
  await assertAccessible(teacher);
});

test("a record that the database refuses is not called an outage", async (t) => {
  const lesson = await server.newLesson();
  const teacher = await openAsTeacher(t, browser, server, lesson.url);
  await server.sql(`alter table check_ins add check (lesson_id <> '${lesson.id}')`);
  const say = await joinCrowd(server, lesson, "Bo", picturesIn(film("watching:4")));
  await shows(teacher, "Bo");
  say({ type: "check_in", feeling: "bored" });
  await shows(teacher, "The database refused a record");
  await server.api("POST", `/lessons/${lesson.id}/end`);
});
