import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:net";
import { after, test } from "node:test";
import { assertAccessible, button, cameraFrom, launch, newProfile, shows } from "./support/browser.mjs";
import { film } from "./support/programs.mjs";
import { Server } from "./support/server.mjs";

const probe = createServer().listen(0, "127.0.0.1");
await once(probe, "listening");
const { port } = probe.address();
probe.close();

// A name that is not localhost, as a student's device would use.
const origin = `https://school.test:${port}`;
const secure = await Server.start(["--tls-self-signed", "--public-url", origin], `127.0.0.1:${port}`);
const plain = await Server.start();
const browser = await launch([...cameraFrom(film("watching:2")), "--host-resolver-rules=MAP school.test 127.0.0.1"]);
after(() => Promise.all([secure.stop(), plain.stop(), browser.close()]));

const part = (page, name) => page.getByRole("region", { name });

async function open(t, address, options) {
  const page = await (await newProfile(t, browser, { ignoreHTTPSErrors: true, ...options })).newPage();
  await page.goto(`${address}/check`);
  return page;
}

test("over self-signed HTTPS the link, the socket and the camera all work", async (t) => {
  const page = await open(t, origin, { permissions: ["camera"] });
  await shows(part(page, "Secure link"), "Works");
  await shows(part(page, "Live connection"), "was answered in");
  await shows(part(page, "Camera"), "Not tried");
  await button(page, "Test the camera").click();
  await shows(page, "This device is ready");
  await assertAccessible(page);
  const track = await page.evaluateHandle(() => document.querySelector("video").srcObject.getTracks()[0]);
  await button(page, "Turn it off").click();
  assert.equal(await track.evaluate((it) => it.readyState), "ended");
});

test("plain HTTP from another device is named as the cause", async (t) => {
  const page = await open(t, plain.url.replace("127.0.0.1", "school.test"));
  await shows(part(page, "Secure link"), "does not start with https");
  await button(page, "Test the camera").click();
  await shows(part(page, "Camera"), "needs a secure link");
  await assertAccessible(page);
});

test("a wrong address and a filter that blocks sockets are told apart", async (t) => {
  await shows(await open(t, `https://127.0.0.1:${port}`), `Open rapt at ${origin}`);
  const page = await open(t, origin);
  await page.routeWebSocket(/socket/, (socket) => socket.close());
  await page.reload();
  await shows(page, "allow WebSockets");
});
