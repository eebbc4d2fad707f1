import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { after, test } from "node:test";
import { assertAccessible, button, launch, newProfile, shows } from "./support/browser.mjs";
import { openAsTeacher } from "./support/people.mjs";
import { Server } from "./support/server.mjs";

const server = await Server.withSchool();
const browser = await launch();
after(() => Promise.all([server.stop(), browser.close()]));

const top = (page) => page.getByRole("dialog").last();
const open = (t, path) => openAsTeacher(t, browser, server, `${server.url}/school${path}`);
const go = (page, name) => page.getByRole("navigation", { name: "School" }).getByRole("link", { name }).press("Enter");
const secretIn = (page) => top(page).locator("input[name=secret]").inputValue();

test("a colleague is invited, resets their password, and is disabled", async (t) => {
  const page = await open(t, "/teachers");
  await button(page, "Invite").press("Enter");
  await page.keyboard.type("tom@example.org\n");
  const invitation = await secretIn(page);
  await assertAccessible(page);
  await button(page, "Done").click();
  await shows(page, "Open invitations");

  const toms = await (await newProfile(t, browser)).newPage();
  await toms.goto(invitation);
  await toms.getByLabel("Your name").fill("<b>Tom</b>");
  await assertAccessible(toms);
  await toms.getByLabel("Password").fill("a first password");
  await button(toms, "Save and sign in").click();
  await shows(toms, "Make your first class");
  await toms.goto(invitation);
  await shows(toms, "This link does not work");

  await page.reload();
  await button(page, "Edit <b>Tom</b>").click();
  await assertAccessible(page);
  await button(page, "Reset password").click();
  await button(page, "Make the link").click();
  await toms.goto(await secretIn(page));
  await toms.getByLabel("Password").fill("a second password");
  await button(toms, "Save and sign in").click();
  await shows(toms, "Make your first class");

  await button(page, "Done").click();
  await top(page).getByLabel("Disabled").check();
  await button(page, "Save").click();
  await shows(page.getByRole("row", { name: "Tom" }).locator(".badge"), "Disabled");
  await toms.reload();
  await toms.getByRole("heading", { name: "Sign in" }).waitFor();
  await button(page, "Edit Maya Okafor").click();
  await top(page).getByLabel("Disabled").check();
  await button(page, "Save").click();
  await shows(page.getByRole("alert"), "The school needs an admin");
});

test("a token is shown once, used, and revoked", async (t) => {
  const page = await open(t, "/tokens");
  await button(page, "New token").click();
  await page.keyboard.type("Script\n");
  const headers = { authorization: `Bearer ${await secretIn(page)}` };
  const status = async () => (await fetch(`${server.url}/api/classes`, { headers })).status;
  assert.equal(await status(), 200);
  await page.reload();
  assert.doesNotMatch(await page.getByRole("row", { name: "Script" }).innerText(), /Never|rapt_/);
  await assertAccessible(page);
  await button(page, "Revoke Script").click();
  await button(page, "Revoke").click();
  await shows(page, "No tokens");
  assert.equal(await status(), 401);
});

test("the school's words reach the join page, and a student is found, exported and erased", async (t) => {
  const group = await server.newClass();
  const { id } = await server.api("POST", `/join/${group.join_code}`, { name: "Zoë <i>Åberg</i>" });
  const page = await open(t, "/consent");
  await page.getByLabel("Consent text").pressSequentially("Ask <b>Pip</b>.");
  await page.getByLabel("Require a guardian").check();
  await button(page, "Save").click();
  await shows(page, "Version 1");
  await assertAccessible(page);
  const student = await (await newProfile(t, browser)).newPage();
  await student.goto(group.join_url);
  for (const words of ["Ask <b>Pip</b>.", "Version 1", "guardian’s consent"]) await shows(student, words);
  await assertAccessible(student);

  await go(page, "All classes");
  await button(page, "Guardians’ consent in Year 9 Maths").click();
  await page.getByLabel("Åberg").check();
  await assertAccessible(page);
  await button(page, "Save").click();
  await page.getByRole("dialog").waitFor({ state: "detached" });

  await go(page, "Students’ data");
  await page.getByLabel("Name, email address or ID").fill("åberg");
  await button(page, "Find").click();
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByText("Export", { exact: true }).click(),
  ]);
  const [row] = JSON.parse(await readFile(await download.path(), "utf8")).tables.students;
  assert.ok(row.id === id && row.guardian_consent_at);
  await assertAccessible(page);
  await page.getByRole("link", { name: "Log of who" }).click();
  await page.getByRole("row", { name: /Exported a student’s data.*Åberg/ }).waitFor();
  await assertAccessible(page);

  await go(page, "Students’ data");
  await page.getByLabel("Name, email address or ID").fill("zoë");
  await button(page, "Find").click();
  await button(page, "Erase Zoë <i>Åberg</i>").click();
  await button(page, "Erase").click();
  await shows(page, "Nobody found");
  await go(page, "Audit log");
  await page.getByLabel("Kind").selectOption("Changes");
  await shows(page, "Erased a student");
  assert.doesNotMatch(await page.locator("main").innerText(), /Åberg|Searched/);
});

test("the audit log has pages, and wrong flags are counted", async (t) => {
  const lesson = await server.newLesson();
  const { id } = await server.api("POST", `/join/${lesson.group.join_code}`, { name: "Bo" });
  await server.sql("INSERT INTO attendances (lesson_id, student_id) VALUES ($1, $2)", lesson.id, id);
  await server.sql(
    `INSERT INTO flags (lesson_id, student_id, epoch, kind, raised_ms, cause, cleared_ms, wrong)
     SELECT lesson_id, student_id, 1, 'low_engagement', n, 'looking_away', 9, n = 1 FROM attendances, generate_series(1, 4) n`,
  );
  await server.sql(
    `INSERT INTO audit_log (at, actor, method, route, status)
     SELECT now(), 'system', 'RUN', 'filler', 200 FROM generate_series(1, 50)`,
  );
  const page = await open(t, "/wrong-flags");
  await page.getByRole("row", { name: "Looking away 4 1 25%" }).waitFor();
  await assertAccessible(page);
  await go(page, "Audit log");
  await button(page, "Older").click();
  await shows(page, "Set up the school");
  await page.getByLabel("Until").fill("2001-01-01");
  await shows(page, "No entries");
});
