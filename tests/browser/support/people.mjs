import { button, newProfile, until } from "./browser.mjs";

export const AGREE = "Agree and turn on my camera";
export const NO_CAMERA = "Join without a camera";

export async function openAsTeacher(t, browser, server, url, options) {
  const context = await newProfile(t, browser, options);
  const [name, value] = server.cookie.split("=");
  await context.addCookies([{ name, value, url: server.url }]);
  const page = await context.newPage();
  await page.goto(url);
  return page;
}

export const tileOf = (teacher, name) => teacher.locator(".tile", { hasText: name });

/** A student's tab, with a record of what it sends and receives and of every camera track that it opens. */
export class Student {
  frames = [];
  sent = [];
  consents = [];
  received = [];

  /** `prepare` may set up the page before it loads. */
  static async open(t, browser, url, { prepare, permissions = ["camera"] } = {}) {
    const context = await newProfile(t, browser, { permissions });
    const student = await Student.watch(await context.newPage());
    await prepare?.(student.page);
    await student.page.goto(url);
    return student;
  }

  static async watch(page) {
    const student = Object.assign(new Student(), { page });
    page.on("websocket", (socket) => {
      socket.on("framereceived", ({ payload }) => student.received.push(JSON.parse(payload)));
      socket.on("framesent", ({ payload }) => {
        const message = typeof payload === "string" ? JSON.parse(payload) : { type: "frame" };
        if (message.type === "frame") student.frames.push(payload);
        if (message.type === "consent") student.consents.push([message.mode, message.totals_only]);
        student.sent.push(message.type);
      });
    });
    await page.addInitScript(() => {
      window.tracks = [];
      const open = navigator.mediaDevices?.getUserMedia.bind(navigator.mediaDevices);
      if (!open) return;
      navigator.mediaDevices.getUserMedia = async (constraints) => {
        if (window.cameraError) throw new DOMException("", window.cameraError);
        const stream = await open(constraints);
        window.tracks.push(...stream.getTracks());
        return stream;
      };
    });
    return student;
  }

  async join(name, choice = AGREE) {
    await this.page.getByLabel("Your name").fill(name);
    await this.press(choice);
  }

  press(name) {
    return button(this.page, name).click();
  }

  liveTracks() {
    return this.page.evaluate(() => window.tracks.filter((track) => track.readyState === "live").length);
  }

  async sendsFrames(count = 3) {
    const target = this.frames.length + count;
    await until("frames are sent", () => this.frames.length >= target);
  }

  cameraStops() {
    return until("every track has stopped", async () => (await this.liveTracks()) === 0);
  }
}
