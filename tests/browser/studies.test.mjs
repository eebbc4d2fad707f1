import assert from "node:assert/strict";
import { after, test } from "node:test";
import { assertAccessible, button, cameraFrom, launch, newProfile, shows, until } from "./support/browser.mjs";
import { picturesIn } from "./support/crowd.mjs";
import { openAsTeacher, Student } from "./support/people.mjs";
import { film } from "./support/programs.mjs";
import { Server } from "./support/server.mjs";

const server = await Server.withSchool();
const browser = await launch(cameraFrom(film("watching:10")));
after(() => Promise.all([browser.close(), server.stop()]));

const SCHEME = "Satisfied, confused or bored";
const count = async (table) => Number((await server.sql(`select count(*) from ${table}`))[0].count);
const csv = (text) => ({ name: "table.csv", mimeType: "text/csv", buffer: Buffer.from(text) });

async function invite(t, admin, name) {
  await button(admin, "Invite a rater").click();
  await admin.getByLabel("Name").fill(name);
  await button(admin, "Make the link").click();
  const link = await admin.getByRole("textbox", { name: "The rater’s link" }).inputValue();
  await button(admin, "Close").click();
  const rater = await (await newProfile(t, browser)).newPage();
  await rater.goto(link);
  await button(rater, "I agree: start").click();
  await button(rater, "Practice round").click();
  return rater;
}

async function practise(rater, answer) {
  const [{ schemes }] = await server.sql("select schemes from studies order by opened_at desc");
  for (const { title, examples } of schemes[0].labels) {
    for (const name of examples)
      await rater
        .getByRole("group", { name })
        .getByLabel(answer ?? title)
        .check();
  }
  await button(rater, "Check my answers").click();
}

async function labelClip(rater, keys) {
  await button(rater, "Label clips").click();
  await rater.getByRole("img", { name: /The student/ }).evaluate((image) => image.decode());
  for (const key of keys) await rater.keyboard.press(key);
}

test("two raters go from their invitations to the agreement report, and withdrawal erases the clip", async (t) => {
  const lesson = await server.newLesson();
  const student = await Student.open(t, browser, lesson.joinUrl);
  await student.join("Ada Lovelace");
  await student.sendsFrames();

  const admin = await openAsTeacher(t, browser, server, `${server.url}/school/studies`);
  await button(admin, "Open a study").click();
  await admin.getByLabel("Name").fill("Pilot");
  await admin.getByLabel("Purpose").fill("To see whether observers agree.");
  for (const label of ["Year 9 Maths", SCHEME, /^Clips from lessons/]) await admin.getByLabel(label).check();
  await admin.getByLabel("Window, in seconds").fill("2");
  await admin.getByLabel("Clip length, in seconds").fill("10");
  await assertAccessible(admin);
  await button(admin, "Open the study").click();

  await student.press("Read about it");
  await student.page.getByLabel(/^Clips of my face/).check();
  await assertAccessible(student.page);
  assert.equal(await count("study_clips"), 0);
  await student.press("Take part");
  await shows(student.page, "A clip of you is being recorded");
  await until("the title says so", async () => /^● Recording/.test(await student.page.title()));
  await assertAccessible(student.page);

  const [rae, sol] = [await invite(t, admin, "Rae"), await invite(t, admin, "Sol")];
  await practise(rae, "Bored");
  await shows(rae, "Look at this one again");
  await assertAccessible(rae);
  await until("the clip is whole", () => count("watchable_clips"));
  await student.page.getByText("A clip of you is being recorded").waitFor({ state: "hidden" });
  await student.press("Pause");
  for (const rater of [rae, sol]) await practise(rater);

  // A clip ends with its last picture, which a busy page sends early. So only three of its five windows are told.
  const skip = ["ArrowRight", "ArrowRight"];
  await labelClip(rae, ["1", ...skip, "3", "Backspace", "2", ...skip, "3", ...skip, "x"]);
  await assertAccessible(rae);
  await labelClip(sol, ["1", ...skip, "2", ...skip, ...skip, "x"]);
  for (const rater of [rae, sol]) {
    await rater.keyboard.press("Enter");
    await shows(rater, "1 clip done, 0 to go");
  }

  await admin.getByRole("link", { name: "People" }).click();
  await shows(admin, "1 failed round");
  await assertAccessible(admin);
  await admin.getByRole("link", { name: "Results" }).click();
  const report = admin.getByRole("region", { name: SCHEME });
  // Of three windows they differ on one: 1 − 2 / (22 / 5).
  await shows(report, "0.545");
  assert.match(await report.innerText(), /Raters\s+2\s+Items compared\s+3\s+Tied votes\s+1/);
  await assertAccessible(admin);

  await button(rae, "Observe Year 9 Maths live").click();
  await shows(rae, "Ada Lovelace");
  await assertAccessible(rae);
  await shows(rae, "What did you see?");
  for (const key of ["x", "Enter"]) await rae.keyboard.press(key);
  await until("the observation is saved", () => count("study_labels join study_items on id = item_id where source = 'live' and label is null"));

  const [{ id }] = await server.sql("select id from study_clips");
  assert.equal((await admin.request.get(`${server.url}/api/rater/clips/${id}`)).status(), 401);
  await student.press("See or change");
  await student.press("Leave the study and erase it all");
  await shows(student.page, "The study “Pilot” is open.");
  for (const table of ["study_clips", "study_keys", "study_media", "study_labels"]) assert.equal(await count(table), 0);
});

test("an admin checks files, and applies and undoes fitted weights", async (t) => {
  const admin = await openAsTeacher(t, browser, server, `${server.url}/school/studies`);
  async function analyse(tool, text) {
    await admin.getByLabel(tool).check();
    await admin.getByLabel("File").setInputFiles(csv(text));
    await button(admin, "Analyse").click();
  }
  await analyse("Measure agreement", "item,rater,label\n1,a,x\n2,a,y\n");
  await shows(admin, "only a single rater");
  await analyse("Evaluate the score", "emotion,p_emotion,p_engaged,truth\nhappy,1,1,yes\nsad,1,1,yes\nsad,1,0,no\n");
  await shows(admin, "66.7%");
  await assertAccessible(admin);

  await analyse("Fit the weights", "angry,disgust,fear,happy,sad,surprise,neutral\n1,1,-,2,0,1,2\n2,,2,4,0,2,4\n");
  await button(admin, "Apply these weights").click();
  await admin.getByRole("combobox", { name: "Apply to" }).selectOption("The whole school");
  await button(admin, "Apply").click();
  await shows(admin, "Applied weights");
  const own = async () => (await server.api("GET", "/school/settings")).own.weights;
  assert.equal((await own()).fear.toFixed(6), "1.500000");
  await button(admin, "Undo").click();
  await until("the weights are undone", async () => (await own()) === undefined);
});

test("an uploaded video becomes a clip with sound", async (t) => {
  const group = await server.newClass();
  const terms = { name: "Voices", purpose: "Sound.", schemes: ["expressivity"], window_seconds: 2, retention_days: 1 };
  const study = await server.api("POST", "/studies", { ...terms, classes: [group.id], uploads: true });
  const { secret } = await server.api("POST", `/join/${group.join_code}`, { name: "Bo" });
  const body = JSON.stringify({ clips: false, uploads: true, embedding: false });
  const headers = { authorization: `Bearer ${secret}` };
  await fetch(`${server.url}/api/me/studies/${study.id}`, { method: "PUT", headers, body });

  const url = `${server.url}/school/studies/${study.id}`;
  const admin = await openAsTeacher(t, browser, server, url, { permissions: ["camera"] });
  await button(admin, "Upload a recording").click();
  const video = await admin.evaluate(async () => {
    const [stream, audio] = [await navigator.mediaDevices.getUserMedia({ video: true }), new AudioContext()];
    const tone = new OscillatorNode(audio);
    stream.addTrack(tone.connect(audio.createMediaStreamDestination()).stream.getTracks()[0]);
    tone.start();
    const [recorder, parts] = [new MediaRecorder(stream), []];
    recorder.ondataavailable = ({ data }) => parts.push(data) >= 6 && recorder.stop();
    recorder.start(500);
    await new Promise((resolve) => (recorder.onstop = resolve));
    stream.getTracks().forEach((track) => track.stop());
    return [...new Uint8Array(await new Blob(parts).arrayBuffer())];
  });
  await admin.getByLabel(/^Video/).setInputFiles(csv("no video"));
  await button(admin, "Upload").click();
  await shows(admin, "This browser cannot play that file");
  await admin
    .getByLabel(/^Video/)
    .setInputFiles({ name: "bo.webm", mimeType: "video/webm", buffer: Buffer.from(video) });
  await button(admin, "Upload").click();
  await until("its sound is measured", () => count("study_items where jsonb_typeof(measures -> 'sound') = 'array'"));
});

test("an open clip closes when it is withdrawn, the rater is shut out, or the study ends", async (t) => {
  const group = await server.newClass();
  const terms = { name: "Gone", purpose: "Leaving.", schemes: ["affect"], window_seconds: 2, retention_days: 1 };
  const study = await server.api("POST", "/studies", { ...terms, classes: [group.id], uploads: true });
  const image = picturesIn(film("watching:1"))[0].toString("base64");
  const frames = [0, 60_000].map((at_ms) => ({ at_ms, image }));
  const ownStudy = new Map();
  for (const name of ["Cy", "Di"]) {
    const { id, secret } = await server.api("POST", `/join/${group.join_code}`, { name });
    const headers = { authorization: `Bearer ${secret}` };
    ownStudy.set(id, (method, body) => fetch(`${server.url}/api/me/studies/${study.id}`, { method, headers, body }));
    await ownStudy.get(id)("PUT", JSON.stringify({ clips: false, uploads: true, embedding: false }));
    const [{ participant }] = await server.sql(
      "select id participant from study_participants where student_id = $1",
      id,
    );
    await server.api("POST", `/studies/${study.id}/clips`, { participant, frames, sound: "AAAA".repeat(1000) });
  }
  const admin = await openAsTeacher(t, browser, server, `${server.url}/school/studies/${study.id}`);
  const [uma, vic] = [await invite(t, admin, "Uma"), await invite(t, admin, "Vic")];
  let viewings = 0;
  for (const rater of [uma, vic]) {
    rater.on("request", (sent) => (viewings += sent.method() === "GET" && sent.url().includes("/rater/clips/")));
    await rater.evaluate(() => {
      window.players = [];
      window.AudioContext = class extends AudioContext {
        place = window.players.push(this);
      };
    });
    await practise(rater);
  }
  const isSounding = (rater) => rater.evaluate(() => window.players.some(({ state }) => state !== "closed"));
  async function assertCloses(rater, cause, message) {
    await button(rater, "Play").click();
    await until("it sounds", () => isSounding(rater));
    await cause();
    await rater.getByText(message).waitFor({ timeout: 6000 });
    assert.equal(await rater.getByRole("group", { name: "Clip player" }).count(), 0);
    await until("it is silent", async () => !(await isSounding(rater)));
  }

  // Once her pass over the first is gone, it comes before her open clip, as a newer one may.
  await labelClip(uma, ["1", "Enter"]);
  await shows(uma, "1 clip done, 1 to go");
  await server.sql("delete from study_passes");
  await shows(uma, "0 clips done, 2 to go");
  const [last] = await server.sql(
    "select student_id from watchable_clips where study_id = $1 order by id desc",
    study.id,
  );
  await assertCloses(uma, () => ownStudy.get(last.student_id)("DELETE"), "That clip has been withdrawn");
  await assertAccessible(uma);
  assert.equal(viewings, 2);

  const [{ id }] = await server.sql("select id from study_raters where name = 'Uma'");
  const ended = "The study has ended, or your access to it has.";
  await labelClip(uma, []);
  await assertCloses(uma, () => server.api("DELETE", `/study-raters/${id}/access`), ended);
  await labelClip(vic, []);
  await assertCloses(vic, () => server.api("POST", `/studies/${study.id}/end`), ended);
});

test("an admin imports labels, fits models, and adopts the one that wins", async (t) => {
  const group = await server.newClass();
  const terms = { name: "Planted", purpose: "Models.", window_seconds: 8, retention_days: 1, classes: [group.id] };
  const study = await server.api("POST", "/studies", { ...terms, schemes: ["affect", "expressivity"] });
  for (let n = 0; n < 10; n++) await server.api("POST", `/join/${group.join_code}`, { name: `Student ${n}` });
  // An item's name begins with its kind, and so do its features.
  await server.sql(
    `with p as (insert into study_participants (study_id, student_id, clips, uploads, embedding)
       select $1, id, false, false, false from students where class_id = $2 returning id)
     insert into study_items (study_id, name, source, participant_id, measures)
     select $1, n % 3 || '-' || n || '-' || id, 'live', id,
       jsonb_build_object('face', n % 3 || array_fill(0, '{170}'), 'geometry', array[n / 3])
     from p, generate_series(0, 8) n`,
    study.id,
    group.id,
  );
  const items = await server.sql("select name from study_items where study_id = $1", study.id);
  const row = ({ name }) => {
    const affect = ["satisfied", "confused", "bored"][name[0]];
    return `${name},A,affect,${affect}\n${name},B,affect,${affect}\n${name},A,expressivity,${+name[0] + 1}`;
  };

  const admin = await openAsTeacher(t, browser, server, `${server.url}/school/studies/${study.id}?tab=data`);
  await admin.getByLabel("File").setInputFiles(csv(["item,rater,question,label", ...items.map(row)].join("\n")));
  await button(admin, "Import labels").click();
  await shows(admin, "Imported 270 labels.");
  await assertAccessible(admin);

  await admin.getByRole("link", { name: "Models" }).click();
  for (const name of ["Affect, from raters", "Affect, from check-ins", "Expressivity"]) {
    await button(admin.getByRole("region", { name }), "Fit").click();
  }
  await button(admin, "Use in lessons").click();
  for (const words of ["In use", "too few", "Importance of each action unit"]) await shows(admin, words);
  await assertAccessible(admin);
  assert.equal(await count("study_models where adopted"), 1);
});
