import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import axe from "axe-core";
import { chromium } from "playwright-core";
import which from "which";

export const CHROMIUM = process.env.CHROMIUM ?? which.sync("chromium");
const TIMEOUT_MS = 30_000;

export const QUIET = [
  "--disable-gpu",
  "--disable-background-networking",
  "--disable-component-update",
  "--no-first-run",
];
export const cameraFrom = (file) => ["--use-fake-device-for-media-stream", `--use-file-for-fake-video-capture=${file}`];

export function launch(args = []) {
  return chromium.launch({ executablePath: CHROMIUM, args: [...QUIET, ...args] });
}

/** A browser profile for one test, which fails if a page throws or breaks the content security policy. */
export async function newProfile(t, browser, options) {
  const context = await browser.newContext(options);
  const faults = [];
  context.setDefaultTimeout(TIMEOUT_MS);
  context.on("weberror", (fault) => faults.push(fault.error().stack));
  context.on("console", (message) => /Content.Security.Policy/i.test(message.text()) && faults.push(message.text()));
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  return context;
}

/** Waits for `check` to return something truthy, and returns that. */
export async function until(what, check) {
  const deadline = Date.now() + TIMEOUT_MS;
  for (;;) {
    const result = await check();
    if (result) return result;
    assert.ok(Date.now() < deadline, `gave up waiting until ${what}`);
    await sleep(100);
  }
}

export const button = (scope, name) => scope.getByRole("button", { name, exact: true });
export const shows = (scope, text) => scope.getByText(text).filter({ visible: true }).first().waitFor();

/** By keyboard, as every control must work that way. */
export async function press(scope, name) {
  // A key waits for nothing, and would go to a dialog that is still closing.
  await button(scope, name).click({ trial: true });
  await button(scope, name).press("Enter");
}

/** WCAG 2.1 AA: light on a laptop, then dark on a small phone, where nothing may scroll sideways. */
export async function assertAccessible(page) {
  await page.evaluate(`window.axe || (() => { ${axe.source} })(); undefined`);
  const laptop = page.viewportSize();
  for (const [colorScheme, size] of [
    ["dark", { width: 360, height: 740 }],
    ["light", laptop],
  ]) {
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    await page.setViewportSize(size);
    const found = await page.evaluate(async () => {
      const { violations } = await window.axe.run({ runOnly: ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"] });
      const faults = violations.flatMap(({ id, nodes }) =>
        nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
      );
      return document.documentElement.scrollWidth > innerWidth ? [...faults, "the page scrolls sideways"] : faults;
    });
    assert.deepEqual(found, [], `${await page.title()}, ${colorScheme}`);
  }
}
