import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { after, test } from "node:test";
import jsQR from "jsqr";
import { assertAccessible, button, cameraFrom, launch, press, shows, until } from "./support/browser.mjs";
import { joinCrowd, picturesIn } from "./support/crowd.mjs";
import { AGREE, NO_CAMERA, openAsTeacher, Student, tileOf } from "./support/people.mjs";
import { film } from "./support/programs.mjs";
import { Server } from "./support/server.mjs";

const server = await Server.withSchool();
const watching = film("watching:4");
const browser = await launch(cameraFrom(watching));
after(() => Promise.all([server.stop(), browser.close()]));

const ODD_NAME = "=1+1 <b>李明</b>";
const dialogOf = (page) => page.getByRole("dialog").last();
const needsOf = (page) => page.getByRole("region", { name: "Who needs me" });

async function checkAndClose(page) {
  await assertAccessible(page);
  await page.keyboard.press("Escape");
}

async function download(page, start) {
  const [file] = await Promise.all([page.waitForEvent("download"), start()]);
  return readFile(await file.path(), "utf8");
}

/** Reads the dialog's QR code from its pixels, as a phone would. */
async function scan(page) {
  const png = (await dialogOf(page).getByRole("img").screenshot()).toString("base64");
  const { pixels, width, height } = await page.evaluate(async (base64) => {
    const image = await createImageBitmap(new Blob([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))]));
    const canvas = new OffscreenCanvas(image.width, image.height).getContext("2d");
    canvas.drawImage(image, 0, 0);
    const { data, width, height } = canvas.getImageData(0, 0, image.width, image.height);
    return { pixels: [...data], width, height };
  }, png);
  return jsQR(Uint8ClampedArray.from(pixels), width, height).data;
}

test("a whole lesson, from the roster to the report", async (t) => {
  const group = await server.newClass();
  const teacher = await openAsTeacher(t, browser, server, `${server.url}/classes/${group.id}?tab=students`);
  await press(teacher, "Import a roster");
  await teacher.getByLabel("Or paste names").fill(["Ada Lovelace", "Bo Chen", "Cy Absent"].join("\n"));
  await press(teacher, "Preview");
  await press(teacher, "Import");
  await teacher.getByRole("rowheader", { name: "Cy Absent" }).waitFor();
  const { links } = await server.api("POST", `/classes/${group.id}/links`, {});
  const linkOf = (name) => links.find((link) => link.name === name).url;

  const ada = await Student.open(t, browser, linkOf("Ada Lovelace"));
  await shows(ada.page, "Waiting for the lesson");
  await press(teacher, "Start a lesson");
  await shows(teacher, "It cannot see another tab, a phone in the lap");
  await assertAccessible(teacher);
  await press(teacher, "Got it");
  await shows(ada.page, "or none, picked at random");
  await ada.press(AGREE);
  await ada.press("Start");
  await shows(ada.page, "All set");
  const bo = await Student.open(t, browser, linkOf("Bo Chen"));
  await bo.press(NO_CAMERA);
  const third = await joinCrowd(server, { group }, ODD_NAME, picturesIn(film("watching:5", "looking-away:55")));
  await shows(teacher, "Not here: 1 student");
  await shows(teacher.locator(".not-here"), "Cy Absent");

  await t.test("a raised hand comes before a flag, and is lowered when seen", async () => {
    await shows(tileOf(teacher, ODD_NAME), "Flagged: Looking away");
    await bo.press("I need help");
    await shows(needsOf(teacher).getByRole("listitem").first(), /Asked for help · \d+ s/);
    await assertAccessible(teacher);
    await press(teacher, "Mark Bo Chen as seen");
    await bo.page.getByRole("button", { name: "I need help", pressed: false }).waitFor();
  });

  await t.test("the slider says whom it would flag", async () => {
    await press(teacher, "Threshold");
    await shows(teacher, "1 of 2 students under it now");
    await shows(teacher, /Geometric mean of the class: \d\.\d/);
    await teacher.getByRole("slider").press("End");
    await shows(dialogOf(teacher), "Ada Lovelace");
    await checkAndClose(teacher);
  });

  await t.test("a wrong flag is put right, and presenting closes the student's dialog", async () => {
    await press(teacher, ODD_NAME);
    await shows(dialogOf(teacher), /Looking away at \d+:\d\d/);
    await assertAccessible(teacher);
    const otherTab = await teacher.context().newPage();
    await otherTab.goto(teacher.url());
    await shows(otherTab, "Ada Lovelace");
    await teacher.keyboard.press("p");
    await shows(otherTab, "Names and individual states are hidden");
    await otherTab.close();
    await shows(teacher, "Names and individual states are hidden");
    assert.doesNotMatch(await teacher.content(), /李明|Ada|Cy Absent/);
    await teacher.keyboard.press("p");
    await press(teacher, "This flag is wrong");
    await shows(needsOf(teacher), "Nobody is flagged");
  });

  await t.test("a nudge reaches one student, and a check-in all of them", async () => {
    await press(teacher, "Ada Lovelace");
    await teacher.getByLabel("Your own words").fill("<i>Page 4</i>");
    await press(teacher, "Message");
    await shows(teacher, "Nudged just now");
    await teacher.keyboard.press("Escape");
    await press(teacher, "Check in");
    await shows(bo.page, "Your teacher asks");
    await shows(ada.page, "<i>Page 4</i>");
    assert.ok(!bo.received.some(({ type }) => type === "nudge"));
    await assertAccessible(ada.page);
    await Promise.all([ada.press("Confused"), bo.press("Confused")]);
    const checkIns = teacher.locator(".live-check-ins");
    await shows(checkIns, "2 answered");
    await shows(checkIns, "Totals need 3 answers");
    await teacher.getByText("Check-in: 2 answered").waitFor({ state: "attached" });
    assert.doesNotMatch(await checkIns.innerText(), /Confused/);
    await shows(bo.page, "Your answer is kept without your name");
    third({ type: "check_in", feeling: "bored" });
    await shows(checkIns, /Confused\s*2/);
  });

  await t.test("a break turns the camera off until the student's click", async () => {
    await press(teacher, "Marker");
    await teacher.getByLabel("What is happening?").fill("<u>Worked example</u>");
    await press(teacher, "Add the marker");
    await press(teacher, "Break");
    await shows(ada.page, "Time for a break");
    await ada.cameraStops();
    await press(teacher, "Exercise");
    await button(ada.page, "Turn on my camera").waitFor();
    assert.equal(await ada.liveTracks(), 0);
    await ada.press("Turn on my camera");
    await shows(tileOf(teacher, "Ada Lovelace"), "Facing the screen");
  });

  await t.test("a locked lesson keeps a latecomer out, and lets a phone take over a tile", async () => {
    await press(teacher, "Lock");
    await shows(teacher, "The lesson is locked");
    await shows((await Student.open(t, browser, linkOf("Cy Absent"))).page, "The lesson is locked");
    await ada.page.getByText("Camera and screens").click();
    await ada.press("Use my phone as the camera");
    await assertAccessible(ada.page);
    const phone = await Student.open(t, browser, await scan(ada.page));
    await phone.press(AGREE);
    await ada.cameraStops();
    await phone.sendsFrames();
    assert.equal(await teacher.locator(".tile").count(), 3);
  });

  await t.test("the small view floats, and opens on a phone", async () => {
    await bo.press("I need help");
    await press(teacher, "Small view");
    await assertAccessible(teacher);
    const phone = await openAsTeacher(t, browser, server, await scan(teacher));
    await shows(needsOf(phone), "Bo Chen");
    await assertAccessible(phone);
    const [floating] = await Promise.all([
      teacher.context().waitForEvent("page"),
      press(teacher, "Float above other windows"),
    ]);
    await shows(needsOf(floating), "Bo Chen");
    await floating.keyboard.press("p");
    await shows(floating, "Names and individual states are hidden");
    await press(teacher, "Show them");
  });

  await t.test("a student can be sent out", async () => {
    await press(teacher, "Bo Chen");
    await teacher.getByLabel("Keep out of this lesson").press("Space");
    await shows(bo.page, "You are out of this lesson");
    await teacher.keyboard.press("Escape");
  });

  await t.test("the report holds it all, and names stay text in its files", async () => {
    await press(teacher, "End lesson");
    await press(dialogOf(teacher), "End lesson");
    for (const moment of ["<u>Worked example</u>", "Break", "Exercise", /Confused\s*2/]) {
      await shows(teacher.locator(".moments"), moment);
    }
    await assertAccessible(teacher);
    await press(teacher, ODD_NAME);
    await shows(dialogOf(teacher), "(marked as wrong)");
    await checkAndClose(teacher);
    const save = (name) => download(teacher, () => teacher.getByRole("link", { name, exact: true }).click());
    assert.match(await save("CSV"), /^"'=1\+1 <b>李明<\/b>",\d/m);
    const { students } = JSON.parse(await save("JSON"));
    assert.deepEqual(students.map(({ name }) => name).sort(), [ODD_NAME, "Ada Lovelace", "Bo Chen"]);

    await bo.press("My data");
    const own = await download(bo.page, () => bo.press("Download"));
    assert.ok(own.includes("Bo Chen") && !own.includes("Ada") && !own.includes("confused"), own);
  });
});

test("a dip in the whole class is one cue and one alert, which names nobody", async (t) => {
  const lesson = await server.newLesson();
  const teacher = await openAsTeacher(t, browser, server, lesson.url);
  await teacher.evaluate(() => {
    window.notified = [];
    window.Notification = class {
      static permission = "granted";
      static requestPermission = async () => "granted";
      constructor(...what) {
        window.notified.push(what);
      }
    };
  });
  await press(teacher, "Alerts");
  await teacher.getByLabel("Play a soft sound").click();
  await teacher.getByLabel("Show a desktop notification").click();
  await checkAndClose(teacher);
  const drifting = picturesIn(film("watching:5", "looking-away:55"));
  for (const number of [1, 2, 3, 4, 5, 6]) await joinCrowd(server, lesson, `Pupil ${number}`, drifting);

  await shows(needsOf(teacher), "6 of 6 students");
  assert.equal(await teacher.locator(".tile[data-flag]").count(), 0);
  await assertAccessible(teacher);
  const notified = await teacher.evaluate(() => window.notified);
  assert.equal(notified.length, 1);
  assert.doesNotMatch(JSON.stringify(notified) + (await teacher.title()), /Pupil/);
  await server.api("POST", `/lessons/${lesson.id}/end`);
});

test("totals-only mode says so to the student, and shows the teacher no reading of theirs", async (t) => {
  const group = await server.newClass();
  await server.api("PUT", `/classes/${group.id}/settings`, { totals_only: true });
  const lesson = await server.newLesson(group);
  const teacher = await openAsTeacher(t, browser, server, lesson.url);
  const student = await Student.open(t, browser, lesson.joinUrl);
  await shows(student.page, "only into totals for the whole class");
  await student.join("Ada");
  await until("she is read", () => student.received.some(({ status }) => status?.attention === "screen"));
  await shows(tileOf(teacher, "Ada"), "Camera on");
  assert.doesNotMatch(await teacher.content(), /Facing the screen/);
  await assertAccessible(teacher);

  await server.api("PUT", `/lessons/${lesson.id}/settings`, { totals_only: false });
  await student.cameraStops();
  await shows(student.page, "whether you face the screen");
  await student.press(AGREE);
  await shows(tileOf(teacher, "Ada"), "Facing the screen");
});
