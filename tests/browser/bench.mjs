// Prints what the pages cost, as JSON. Run it on a quiet machine, with RAPT_BIN naming a release build.
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { cameraFrom, launch, shows, until } from "./support/browser.mjs";
import { joinCrowd, picturesIn } from "./support/crowd.mjs";
import { openAsTeacher, Student } from "./support/people.mjs";
import { film } from "./support/programs.mjs";
import { Server } from "./support/server.mjs";

const { values } = parseArgs({
  options: { students: { type: "string", default: "300" }, seconds: { type: "string", default: "30" } },
});
const [students, seconds] = [Number(values.students), Number(values.seconds)];
const LOADS = 5;

const cleanUps = [];
const run = { after: (cleanUp) => cleanUps.push(cleanUp) };
const round = (value) => Math.round(value * 10) / 10;

function spread(samples) {
  const sorted = samples.toSorted((one, other) => one - other);
  const at = (share) => round(sorted[Math.floor(share * (sorted.length - 1))]);
  return { count: sorted.length, p50: at(0.5), p95: at(0.95), p99: at(0.99), max: at(1) };
}

/** The percentage of a core that the pages took during `work`, and the whole browser with its fake camera. */
async function cpuDuring(browser, work) {
  const session = await browser.newBrowserCDPSession();
  const processes = async () => (await session.send("SystemInfo.getProcessInfo")).processInfo;
  const before = new Map((await processes()).map(({ id, cpuTime }) => [id, cpuTime]));
  const started = performance.now();
  await work();
  const elapsed = (performance.now() - started) / 1000;
  const after = await processes();
  const percent = (list) =>
    round((100 * list.reduce((sum, { id, cpuTime }) => sum + cpuTime - (before.get(id) ?? 0), 0)) / elapsed);
  return {
    page_cpu_percent: percent(after.filter(({ type }) => type === "renderer")),
    browser_cpu_percent: percent(after),
  };
}

async function studentPage(server, watching) {
  const browser = await launch(cameraFrom(watching));
  const student = await Student.open(run, browser, (await server.newLesson()).joinUrl);
  await student.join("Ada");
  await student.press("Start");
  await shows(student.page, "All set");
  const first = student.frames.length;
  const cpu = await cpuDuring(browser, () => sleep(seconds * 1000));
  const frames = student.frames.slice(first);
  await browser.close();
  const kbit = frames.reduce((sum, frame) => sum + frame.length, 0) / 125;
  return { ...cpu, fps: round(frames.length / seconds), upload_kbit_s: round(kbit / seconds) };
}

/** Runs in the dashboard: notes each frame's length, each long task, and when each flag was painted. */
function observeDashboard() {
  const measured = (window.measured = { frames: [], longTasks: [], flags: [] });
  new PerformanceObserver((list) => measured.longTasks.push(...list.getEntries().map((task) => task.duration))).observe({
    type: "longtask",
  });
  new MutationObserver((changes) => {
    const raised = changes
      .filter(({ target }) => target.dataset.flag)
      .map(({ target }) => target.querySelector("bdi").textContent);
    requestAnimationFrame(() => setTimeout(() => measured.flags.push(...raised.map((id) => ({ id, at: Date.now() })))));
  }).observe(document.body, { subtree: true, attributeFilter: ["data-flag"] });
  let last;
  requestAnimationFrame(function frame(now) {
    if (last) measured.frames.push(now - last);
    last = now;
    requestAnimationFrame(frame);
  });
}

async function dashboard(server, browser, lesson, watching) {
  const [steady, drowsy] = [watching, film("watching:8", "asleep:8")].map(picturesIn);
  // A student's own socket is told of a flag the moment that it is raised.
  const raised = [];
  const note = (id, { flags }) => {
    for (const { raised_ms } of flags) {
      const framed = Date.parse(lesson.started_at) + raised_ms;
      if (!raised.some((flag) => flag.id === id && flag.framed === framed))
        raised.push({ id, framed, told: Date.now() });
    }
  };
  for (let index = 0; index < students; index++) {
    await joinCrowd(server, lesson, `Student ${index + 1}`, index % 10 === 0 ? drowsy : steady, note);
    await sleep(30);
  }
  const page = await openAsTeacher(run, browser, server, lesson.url, { viewport: { width: 1920, height: 1080 } });
  await until("every student has a tile", async () => (await page.locator(".tile").count()) === students);
  await page.evaluate(observeDashboard);
  const cpu = await cpuDuring(browser, () => sleep(seconds * 1000));
  const { frames, longTasks, flags } = await page.evaluate(() => window.measured);
  await page.close();
  const delaysSince = (moment) =>
    spread(flags.map(({ id, at }) => at - raised.findLast((flag) => flag.id === id && flag.framed <= at)[moment]));
  const long_tasks = { count: longTasks.length, longest_ms: Math.max(0, ...longTasks) };
  return {
    students,
    ...cpu,
    frame_ms: spread(frames),
    long_tasks,
    flag_raised_to_screen_ms: delaysSince("told"),
    // Also counts the wait and the analysis of the frame that raised it.
    flag_frame_to_screen_ms: delaysSince("framed"),
  };
}

/** From navigation to the first frame that shows `selector`, with nothing cached. */
async function load(server, browser, path, selector) {
  const samples = [];
  for (let attempt = 0; attempt < LOADS; attempt++) {
    const page = await openAsTeacher(run, browser, server, "about:blank");
    if (path === "/#signed-out") await page.context().clearCookies();
    await page.addInitScript((wanted) => {
      window.shown = new Promise((resolve) => {
        const look = () =>
          document.querySelector(wanted) ? setTimeout(() => resolve(performance.now())) : requestAnimationFrame(look);
        look();
      });
    }, selector);
    await page.goto(server.url + path);
    samples.push(
      await page.evaluate(async () => ({
        ms: Math.round(await window.shown),
        kb: Math.round(performance.getEntries().reduce((sum, entry) => sum + (entry.transferSize ?? 0), 0) / 1000),
      })),
    );
    await page.context().close();
  }
  return samples.sort((one, other) => one.ms - other.ms)[LOADS >> 1];
}

/** Returns a lesson that has summaries. */
async function fill(server, sizes) {
  const sample = readFileSync(new URL("../route_times/sample.sql", import.meta.url), "utf8");
  await server.sql(`SET rapt.sample = '${JSON.stringify(sizes)}'; ${sample}`);
  await server.sql("VACUUM ANALYZE");
  const [lesson] = await server.sql(
    "SELECT l.id, class_id, join_code FROM lessons l JOIN classes c ON c.id = class_id WHERE title IS NOT NULL",
  );
  return lesson;
}

/** The report of a two-hour lesson, which is the last of 20. */
async function longReport(browser, size) {
  const server = await Server.withSchool();
  try {
    const { id } = await fill(server, { classes: 1, class_size: size, days: 20, hours: 2 });
    const asked = performance.now();
    const { line } = await server.api("GET", `/lessons/${id}/report`);
    const first_request_ms = Math.round(performance.now() - asked);
    return { points: line.length, first_request_ms, load: await load(server, browser, `/lessons/${id}`, "tbody tr") };
  } finally {
    await server.stop();
  }
}

/** Each page's load, and a restart, in a school of this size with a month of history. */
async function withHistory(browser, size) {
  const server = await Server.withSchool();
  try {
    const lesson = await fill(server, { classes: size / 25, class_size: 25, days: 30 });
    const pages = {
      report: [`/lessons/${lesson.id}`, "tbody tr"],
      class: [`/classes/${lesson.class_id}`, "tbody tr"],
      classes: ["/", ".class-card"],
      school: ["/school", ".setting"],
      teachers: ["/school/teachers", "tbody tr"],
      account: ["/account", "form"],
      sign_in: ["/#signed-out", "form"],
      join: [`/join/${lesson.join_code}`, ".consent"],
    };
    const loads = {};
    for (const [name, [path, selector]] of Object.entries(pages))
      loads[name] = await load(server, browser, path, selector);
    await server.stop();
    const stopped = performance.now();
    await server.startAgain();
    return { restart_ms: Math.round(performance.now() - stopped), loads };
  } finally {
    await server.stop();
  }
}

const server = await Server.withSchool();
const browser = await launch();
try {
  const watching = film("watching:7");
  const student = await studentPage(server, watching);
  const lesson = await server.newLesson();
  const live = await dashboard(server, browser, lesson, watching);
  live.load = await load(server, browser, `/lessons/${lesson.id}`, ".tile");
  await server.api("POST", `/lessons/${lesson.id}/end`);
  const schools = { 50: await withHistory(browser, 50), 5000: await withHistory(browser, 5000) };
  const reports = { 30: await longReport(browser, 30), 300: await longReport(browser, 300) };
  for (const cleanUp of cleanUps) await cleanUp();
  console.log(JSON.stringify({ student, dashboard: live, schools, reports }, null, 2));
} finally {
  await Promise.all([browser.close(), server.stop()]);
}
