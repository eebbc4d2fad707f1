import assert from "node:assert/strict";
import { after, test } from "node:test";
import { assertAccessible, button, launch, newProfile, shows } from "./support/browser.mjs";
import { openAsTeacher } from "./support/people.mjs";
import { ADMIN, Server } from "./support/server.mjs";

const server = await Server.withSchool();
const browser = await launch();
after(() => Promise.all([server.stop(), browser.close()]));

const setting = (page, name) => page.getByRole("group", { name, exact: true }).first();

async function signIn(page, { email, password }) {
  await page.getByLabel("Email").fill(email);
  await page.getByLabel("Password").fill(password);
  await page.keyboard.press("Enter");
}

test("a teacher signs in, makes a class, copies its link and starts a lesson", async (t) => {
  const context = await newProfile(t, browser, { permissions: ["clipboard-read", "clipboard-write"] });
  const page = await context.newPage();
  await page.goto(server.url);
  await signIn(page, { ...ADMIN, password: "not the password" });
  await page.locator("[role=alert], .field-error").waitFor();
  await assertAccessible(page);
  await signIn(page, ADMIN);

  await button(page, "New class").click();
  await page.keyboard.type("<i>Physics</i>\n");
  await page.getByRole("heading", { name: "<i>Physics</i>" }).waitFor();
  await button(page, "Copy link").click();
  await shows(page, "Copied");
  const [group] = await server.api("GET", "/classes");
  assert.equal(await page.evaluate(() => navigator.clipboard.readText()), group.join_url);

  await button(page, "Start a lesson").click();
  await shows(page, "Waiting for students");
  await assertAccessible(page);
  await page.goBack();
  await page.getByRole("row", { name: "Live" }).waitFor();
  await assertAccessible(page);
  await page.getByRole("navigation").getByRole("link", { name: "Classes" }).click();
  await page.getByRole("heading", { name: "Your classes" }).waitFor();
  await shows(page, "Open the live lesson");
  await assertAccessible(page);
});

test("settings show where each value comes from, and a refusal lands on its field", async (t) => {
  const group = await server.newClass();
  const page = await openAsTeacher(t, browser, server, `${server.url}/school`);
  await setting(page, "Threshold").getByRole("spinbutton").fill("2.5");
  await setting(page, "Formula").getByLabel("Lock for every class").check();
  await button(page, "Save").last().click();
  await shows(page, "Saved");
  await assertAccessible(page);

  await page.goto(`${server.url}/classes/${group.id}`);
  await button(page, "Settings").click();
  await shows(setting(page, "Threshold"), "From the school");
  assert.equal(await setting(page, "Threshold").getByRole("spinbutton").inputValue(), "2.5");
  await shows(setting(page, "Window"), "Set for this class");
  await shows(setting(page, "Formula"), "Locked by your admin");
  assert.ok(await page.getByRole("radio", { name: "As published" }).isDisabled());

  const saved = () => server.api("GET", `/classes/${group.id}/settings`);
  await button(page, "Reset Window").click();
  await page.getByLabel("Sad").fill("9");
  await button(page, "Save").click();
  await shows(setting(page, "Emotion weights"), "must be from 0 to 5");
  assert.equal(await page.locator(":focus[aria-invalid=true]").getAttribute("name"), "weights.sad");
  assert.deepEqual((await saved()).own, { window_seconds: 5 });
  await assertAccessible(page);

  await page.getByLabel("Sad").fill("1.5");
  await button(page, "Save").click();
  await page.getByRole("dialog").waitFor({ state: "detached" });
  const { own, inherited } = await saved();
  assert.deepEqual(own, { weights: { ...inherited.weights, sad: 1.5 } });
  assert.equal(await page.locator(":focus").innerText(), "Settings");
});

test("an admin adds a teacher, who sees nothing of the admin's", async (t) => {
  const teacher = { email: "tom@example.org", password: "a first password" };
  const lesson = await server.newLesson();
  const page = await openAsTeacher(t, browser, server, `${server.url}/school/teachers`);
  await button(page, "Add a teacher").click();
  await page.getByLabel("Name").fill("Tom Reyes");
  await signIn(page, teacher);
  await page.getByRole("row", { name: "Tom Reyes" }).waitFor();
  await assertAccessible(page);

  const toms = await (await newProfile(t, browser)).newPage();
  await toms.goto(lesson.url);
  await signIn(toms, teacher);
  await shows(toms, "Nothing here");
  assert.deepEqual(await toms.getByRole("navigation").getByRole("link").allInnerTexts(), [
    "Classes",
    "Questions",
    "Tom Reyes",
  ]);

  await toms.getByRole("link", { name: "Tom Reyes" }).click();
  await toms.getByLabel("Current password").fill(teacher.password);
  await toms.getByLabel("New password").fill("a better password");
  await button(toms, "Save").click();
  await shows(toms, "Your password is changed");
  await assertAccessible(toms);
  await button(toms, "Sign out").click();
  await signIn(toms, { ...teacher, password: "a better password" });
  await shows(toms, "Make your first class");
});

test("the dashboard says when the server reports that it is not saving", async (t) => {
  const page = await openAsTeacher(t, browser, server, "about:blank");
  await page.routeWebSocket(/socket/, (socket) => {
    socket.connectToServer().onMessage((text) => socket.send(text.replace('"saving":"ok"', '"saving":"losing"')));
  });
  await page.goto((await server.newLesson()).url);
  await shows(page.getByRole("alert"), "has been away too long");
  await assertAccessible(page);
});

test("a teacher renames a class, erases a student and deletes the class", async (t) => {
  const group = await server.newClass();
  await server.api("POST", `/join/${group.join_code}`, { name: "Ada" });
  const page = await openAsTeacher(t, browser, server, `${server.url}/classes/${group.id}`);
  const dialog = page.getByRole("dialog");
  await button(page, "Rename").click();
  await page.getByLabel("Class name").fill("Algebra");
  await button(dialog, "Save").click();
  await page.getByRole("heading", { name: "Algebra" }).waitFor();

  await page.getByRole("link", { name: "Students" }).click();
  await button(page, "Edit Ada").click();
  await button(dialog, "Erase").click();
  await button(dialog.last(), "Erase").click();
  await shows(page, "Students appear here");

  await button(page, "Delete the class").click();
  await button(dialog, "Delete the class").click();
  await page.getByRole("heading", { name: "Your classes" }).waitFor();
  await assert.rejects(server.api("GET", `/classes/${group.id}`), /404/);
});
