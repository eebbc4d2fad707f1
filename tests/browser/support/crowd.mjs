import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import WebSocket from "ws";

const FILM_FPS = 30;
const JPEG_START = Buffer.from([0xff, 0xd8, 0xff]);
const JPEG_FRAME_HEADER = Buffer.from([0xff, 0xc0]);

export function picturesIn(mjpeg) {
  const bytes = readFileSync(mjpeg);
  const pictures = [];
  for (let start = 0, end; start >= 0; start = end) {
    end = bytes.indexOf(JPEG_START, start + 1);
    pictures.push(bytes.subarray(start, end < 0 ? undefined : end));
  }
  return pictures;
}

function wholeFrame(number, picture) {
  const at = picture.indexOf(JPEG_FRAME_HEADER);
  const [height, width] = [picture.readUInt16BE(at + 5), picture.readUInt16BE(at + 7)];
  const header = Buffer.alloc(24);
  header.writeUInt32LE(number, 0);
  header.writeDoubleLE(performance.now(), 4);
  [0, 0, width, height, width, height].forEach((side, index) => header.writeUInt16LE(side, 12 + 2 * index));
  return Buffer.concat([header, picture]);
}

/**
 * A student without a browser, who plays `pictures` in a loop at one frame a second: the least that keeps a tile live,
 * which leaves the processor to the page under test. Resolves to a function that sends a message of theirs.
 */
export async function joinCrowd(server, lesson, name, pictures, onStatus) {
  const { secret } = await server.api("POST", `/join/${lesson.group.join_code}`, { name, simulated: true });
  const socket = new WebSocket(`${server.url}/api/student/socket`, { origin: server.url });
  const say = (message) => socket.send(JSON.stringify(message));
  let timer;
  let number = 0;
  socket.on("open", () => say({ type: "hello", secret, ticket: null }));
  socket.on("close", () => clearInterval(timer));
  socket.on("message", (text) => {
    const message = JSON.parse(text);
    if (message.type === "reading") onStatus?.(name, message.status);
    if (message.type === "closed" && message.reason !== "lesson_ended") {
      // Thrown from here, it would leave the socket open, and the test's process with it.
      setImmediate(() => assert.fail(`${name}: ${message.message}`));
    }
    if (message.type !== "welcome") return;
    say({ type: "consent" });
    say({ type: "camera", on: true });
    timer = setInterval(() => socket.send(wholeFrame(++number, pictures[(number * FILM_FPS) % pictures.length])), 1000);
  });
  return say;
}
