// A tutor program in one file. Start `rapt demo`, then: node docs/examples/tutor.mjs http://127.0.0.1:8080 TOKEN
//
// It sets each student a problem, reports what they do, and offers a hint when rapt says that they need one.
// The students' answers are made up here; a real tutor takes them from its own pages.

import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";

const [url, token] = process.argv.slice(2);
const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };

async function call(path, options) {
  const response = await fetch(new URL(`/api/tutor/${path}`, url), { headers, ...options });
  if (!response.ok) throw new Error((await response.json()).message);
  return response;
}

/** The problem that each student is on, until they have had a hint on it. */
const unhinted = new Map();

async function report(student, problem, event, correct) {
  const events = [{ student, problem, skill: "Fractions", time: new Date().toISOString(), event, correct }];
  const { refused } = await (await call("events", { method: "POST", body: JSON.stringify({ events }) })).json();
  for (const { message } of refused) console.error(`refused: ${message}`);
}

async function teach(student) {
  for (let number = 1; ; number++) {
    const problem = `fractions-${number}`;
    await report(student, problem, "started");
    unhinted.set(student, problem);
    for (let tries = 0, correct = false; tries < 3 && !correct; tries++) {
      await sleep(5000 + 10_000 * Math.random());
      correct = Math.random() < 0.7;
      await report(student, problem, "attempt", correct);
    }
    await report(student, problem, "ended");
  }
}

async function stepIn({ type, student, attention }) {
  const problem = unhinted.get(student.id);
  if (!problem || !(type === "likely_to_give_up" || attention === "wandering")) return;
  unhinted.delete(student.id);
  await report(student.id, problem, "hint");
  console.log(`Offered ${student.id} a hint on ${problem}: ${attention ?? type}`);
}

const [lesson] = await (await call("lessons")).json();
if (!lesson) throw new Error("No lesson is running.");
const stream = await call("stream", { headers: { ...headers, accept: "text/event-stream" } });
console.log(`Teaching ${lesson.students.length} students of ${lesson.class_name}`);
for (const { id } of lesson.students) void teach(id);

for await (const line of createInterface({ input: Readable.fromWeb(stream.body) })) {
  const signal = line.startsWith("data:") && JSON.parse(line.slice("data:".length));
  if (signal.student) await stepIn(signal);
}
console.log("The stream has ended.");
process.exit();
