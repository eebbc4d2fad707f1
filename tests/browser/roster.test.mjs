import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { after, test } from "node:test";
import { assertAccessible, button, launch, newProfile, press, shows, until } from "./support/browser.mjs";
import { openAsTeacher } from "./support/people.mjs";
import { Server } from "./support/server.mjs";

const server = await Server.withSchool();
const browser = await launch();
after(() => Promise.all([server.stop(), browser.close()]));

const ODD_NAMES = ["<img src=x onerror=alert(1)>", "=1+1", "ليلى حداد", "李明"];
const top = (page) => page.getByRole("dialog").last();
const members = (group) => server.api("GET", `/classes/${group.id}/roster`);
const openRoster = (t, group) => openAsTeacher(t, browser, server, `${server.url}/classes/${group.id}?tab=students`);

async function paste(page, names) {
  await press(page, "Import a roster");
  await page.getByLabel("Or paste names").fill(names.join("\n"));
  await press(page, "Preview");
}

async function visit(t, url) {
  const page = await (await newProfile(t, browser)).newPage();
  await page.goto(url);
  return page;
}

test("a roster is previewed, refused with its row, and imported again for what differs", async (t) => {
  const group = await server.newClass();
  const page = await openRoster(t, group);
  await shows(page, "No students yet");
  await paste(page, ODD_NAMES);
  await shows(page, "4 students to add");
  assert.deepEqual(await members(group), []);
  await assertAccessible(page);
  await press(page, "Import");
  for (const name of ODD_NAMES) await page.getByRole("rowheader", { name }).waitFor();
  assert.equal(await page.locator(":focus").innerText(), "Import a roster");

  const upload = async (text) => {
    await page.getByLabel("A file").setInputFiles({ name: "a.csv", mimeType: "text/csv", buffer: Buffer.from(text) });
    await press(page, "Preview");
  };
  await press(page, "Import a roster");
  await upload("Name;Email\n李明;li@x.example\nBo;oops");
  await shows(page.getByRole("alert"), 'Row 3: "oops" is not an email address.');
  await upload("x".repeat(11 << 20));
  await shows(page.getByRole("alert"), "over the limit");
  await upload("Name;Email\n李明;li@x.example\nLi, Bo;\n=1+1;");
  for (const line of [
    "1 student to add",
    "1 student to change",
    "2 students not in this list",
    "1 student unchanged",
  ]) {
    await shows(page, line);
  }
  await press(page, "Import");
  await shows(page, "3 students on the roster");
  await assertAccessible(page);

  await page.getByRole("heading", { level: 1 }).click();
  await page.keyboard.press("p");
  await shows(page, "Presenting");
  assert.doesNotMatch(await page.locator("body").innerText(), /李明/);
});

test("a personal link opens its student's place, outlasts a new code, and dies when reissued", async (t) => {
  const group = await server.newClass();
  const page = await openRoster(t, group);
  await paste(page, ODD_NAMES);
  await press(page, "Import");
  await press(page, "Personal links");
  await press(page, "Make links");
  await page.getByRole("img", { name: "QR code of the link for 李明" }).waitFor();
  await assertAccessible(page);
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Download CSV").click()]);
  const url = /"'=1\+1",.*"(http[^"]+)"/.exec(await readFile(await download.path(), "utf8"))[1];
  await page.emulateMedia({ media: "print" });
  const printed = await page.locator("body").innerText();
  assert.ok(printed.includes(url) && !/Download|Import|Teachers/.test(printed), printed);
  await page.emulateMedia({ media: "screen" });
  await press(page, "Close");

  const joiner = await visit(t, group.join_url);
  await joiner.getByLabel("Your name").fill("Cy");
  await joiner.getByLabel("Your name").press("Enter");
  await shows(joiner, "Waiting for the lesson");
  await press(page, "New code");
  await press(top(page), "New code");
  const renewed = await until("the code is new", async () => {
    const { join_url } = await server.api("GET", `/classes/${group.id}`);
    return join_url !== group.join_url && join_url;
  });
  for (const address of [renewed, group.join_url]) {
    await joiner.goto(address);
    await shows(joiner, /Joined as .?Cy/);
  }
  const student = await visit(t, url);
  await shows(student, /Joined as .?=1\+1/);
  assert.equal(student.url(), renewed);
  assert.equal((await members(group)).length, 5);

  await press(page, "Edit =1+1");
  await press(page, "New personal link");
  await press(page, "Make the link");
  await button(page, "Print cards").waitFor();
  await student.goto(url);
  await shows(student, "This link no longer works");
  await assertAccessible(student);
});

test("a teacher renames, exempts and links a joiner, and shares the class", async (t) => {
  const group = await server.newClass();
  const { secret } = await server.api("POST", `/join/${group.join_code}`, { name: "ada xx" });
  const colleague = { name: "Tom Reyes", email: "tom@example.org", password: "a first password", role: "teacher" };
  await server.api("POST", "/accounts", colleague);
  const page = await openRoster(t, group);
  await paste(page, ["Ada Lovelace"]);
  await press(page, "Import");
  await shows(page, "Not on the roster");

  await press(page, "Edit ada xx");
  await page.getByLabel("Name", { exact: true }).fill("Ada L");
  await page.getByLabel("Exempt from flags").press("Space");
  await assertAccessible(page);
  await press(page, "Save");
  await press(page, "Edit Ada L");
  await press(page, "Merge");
  await page.getByLabel("Is the same student as").selectOption({ index: 1 });
  await press(top(page), "Merge");
  await page.getByRole("row", { name: /Ada Lovelace.*Joined.*Exempt/ }).waitFor();
  assert.equal((await members(group)).length, 1);
  await shows(await visit(t, `${group.join_url}#key=${secret}`), /Joined as .?Ada Lovelace/);

  await press(page, "Add a co-teacher");
  await page.keyboard.type("nobody@example.org\n");
  await shows(page, "No account has that address");
  await top(page).getByLabel("Email").fill(colleague.email);
  await page.keyboard.press("Enter");
  await shows(page, "Tom Reyes");
  await press(page, "QR code");
  await assertAccessible(page);
  await page.keyboard.press("Escape");
  const link = page.locator(".invite a");
  assert.ok(await link.evaluate((element) => element.parentElement.scrollWidth <= element.parentElement.clientWidth));
  await press(page, "Remove Maya Okafor");
  await press(top(page), "Remove");
  await page.getByRole("heading", { name: "Your classes" }).waitFor();
});
