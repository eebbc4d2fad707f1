import assert from "node:assert/strict";
import { after, test } from "node:test";
import { assertAccessible, button, launch, shows, until } from "./support/browser.mjs";
import { NO_CAMERA, openAsTeacher, Student } from "./support/people.mjs";
import { Server } from "./support/server.mjs";

const [server, browser] = await Promise.all([Server.withSchool(), launch()]);
after(() => Promise.all([server.stop(), browser.close()]));

const region = (page, name) => page.getByRole("region", { name });

async function joined(t, lesson, name) {
  const student = await Student.open(t, browser, lesson.joinUrl);
  await student.join(name, NO_CAMERA);
  return student;
}

/** The student's page asks the document, and Playwright keeps every page visible. */
function setHidden({ page }, hidden) {
  return page.evaluate((value) => {
    Object.defineProperty(document, "hidden", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  }, hidden);
}

test("a spoken question and a prepared one lead to 'ready to move on'", async (t) => {
  const lesson = await server.newLesson();
  const teacher = await openAsTeacher(t, browser, server, `${server.url}/questions`);
  await button(teacher, "New set").click();
  await teacher.getByLabel("Title").fill("Fractions");
  await teacher.getByRole("textbox", { name: "Question" }).fill(String.raw`What is $\frac{1}{2} + \frac{1}{4}$?`);
  await teacher.getByLabel("Right answer").fill("1,250");
  await button(teacher, "Add a hint").click();
  await teacher.getByRole("textbox", { name: "Hint 1" }).fill("A half is two quarters.");
  await teacher.getByLabel("Skill").fill("Adding fractions");
  await button(teacher, "Save").click();
  await shows(teacher, "Write 1250 or 1.250");
  await assertAccessible(teacher);
  await teacher.getByLabel("Right answer").fill("3/4");
  await button(teacher, "Save").click();
  await shows(teacher, "1 question");

  await teacher.goto(lesson.url);
  const [ada, bo] = [await joined(t, lesson, "Ada"), await joined(t, lesson, "Bo")];
  await shows(teacher, "Bo");
  await setHidden(bo, true);
  await button(teacher, "Quick question").click();
  await shows(teacher, "Fractions");
  await assertAccessible(teacher);
  await button(teacher, "B is right").click();
  await ada.press("A");
  await shows(ada.page, "“A” is not it");
  await assertAccessible(ada.page);
  await until("the hidden tab calls its student", async () => /question/i.test(await bo.page.title()));
  const ready = region(teacher, "Is the class ready to move on?");
  await shows(ready, "0 of 1 right first time · 1 has not seen it");
  await shows(ready, "Not yet");
  await setHidden(bo, false);
  await bo.press("B");
  await shows(ready, "1 of 2 right first time");

  await button(teacher, "Quick question").click();
  await button(teacher, "Send it: Fractions").click();
  for (const [student, answer] of [
    [ada, "0,75"],
    [bo, "6/8"],
  ]) {
    await student.page.locator("math mfrac").first().waitFor();
    await assertAccessible(student.page);
    await student.page.getByLabel("Your answer").fill(answer);
    await student.press("Check");
    await shows(student.page, "That’s right");
  }
  await shows(ready.getByRole("listitem").filter({ hasText: "Adding fractions" }), "Ready to move on");
  await teacher.getByText("How often do they skip").click();
  await assertAccessible(teacher);

  await teacher.keyboard.press("p");
  await shows(teacher, "Answers are hidden while you present");
  assert.doesNotMatch(await region(teacher, "Problems").innerText(), /Ada|Bo\b|0,75|Ready to move on|\d problem|right first time|\d seen/);
  await teacher.keyboard.press("p");
  await button(teacher, "Close questions").click();
  await region(ada.page, "Question").waitFor({ state: "detached" });

  await server.api("POST", `/lessons/${lesson.id}/end`);
  await shows(region(teacher, "Who needed help at the end?"), "Nobody is stuck");
  await shows(ready, "Ready to move on");
  await assertAccessible(teacher);
});

test("an imported log shows who is wheel-spinning, and how well outcomes can be predicted", async (t) => {
  const group = await server.newClass();
  const rows = ["student,problem,skill,time,event,correct", "S0,p0,Ratios,at nine,hint,"];
  for (let student = 0; student < 10; student++) {
    for (let problem = 0; problem < 12; problem++) {
      const at = (second) => new Date(Date.UTC(2026, 2, 1, 9, problem, second)).toISOString();
      const row = (second, event) => rows.push(`S${student},p${problem},Ratios,${at(second)},${event}`);
      row(0, "started,");
      row(15, `attempt,${student >= 3}`);
      row(30, "ended,");
    }
  }
  const teacher = await openAsTeacher(t, browser, server, `${server.url}/classes/${group.id}`);
  await button(teacher, "Import a tutor log").click();
  const file = { name: "log.csv", mimeType: "text/csv", buffer: Buffer.from(rows.join("\n")) };
  await teacher.getByLabel("Log file").setInputFiles(file);
  await teacher.getByLabel("Add students who are not on the roster").check();
  await button(teacher, "Import").click();
  await shows(teacher, "Imported 120 problems for 10 students.");
  await shows(teacher, 'Row 2: time "at nine"');
  await assertAccessible(teacher);
  await button(teacher, "Close").click();
  await shows(region(teacher, "Who is wheel-spinning?"), "S2");
  await assertAccessible(teacher);

  await teacher.getByRole("link", { name: "How well can outcomes be predicted?" }).click();
  await button(teacher, "Fit now").click();
  await shows(teacher.getByRole("row", { name: /^Log and history/ }), "In use");
  await assertAccessible(teacher);

  await teacher.goto(`${server.url}/school/webhooks`);
  await button(teacher, "Add a webhook").click();
  await teacher.getByLabel("Address").fill(`${server.url}/hook`);
  await button(teacher.getByRole("dialog"), "Add a webhook").click();
  await shows(teacher, /^whsec_/);
  await shows(teacher, "None yet");
  await assertAccessible(teacher);
});
