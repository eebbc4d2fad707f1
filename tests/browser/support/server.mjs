import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import pg from "pg";
import { RAPT, scratchPath } from "./programs.mjs";

export const ADMIN = { name: "Maya Okafor", email: "maya@example.org", password: "correct horse battery" };

/** The real binary, with its private Postgres in a folder of its own. */
export class Server {
  #folder = scratchPath("data");
  #process;
  #flags;
  cookie;

  static async start(flags = [], address = "127.0.0.1:0") {
    const server = new Server();
    server.#flags = flags;
    const setup = await server.#run(address, /Set up your school at (\S+)/);
    return Object.assign(server, { setupUrl: setup, url: new URL(setup).origin });
  }

  /** A school that is set up, with the admin signed in. */
  static async withSchool(flags) {
    const server = await Server.start(flags);
    const token = new URL(server.setupUrl).hash.slice(1);
    await server.api("POST", "/setup", {
      token,
      school_name: "Hillside School",
      location: "elsewhere",
      mode: "full",
      ...ADMIN,
    });
    return server;
  }

  async #run(address, readyLine) {
    const env = { ...process.env, DATABASE_URL: undefined };
    this.#process = spawn(RAPT, ["serve", "--listen", address, "--data-dir", this.#folder, ...this.#flags], { env });
    process.prependListener("exit", () => this.#process.kill());
    let log = "";
    this.#process.stderr.on("data", (text) => (log += text));
    for await (const line of createInterface(this.#process.stdout)) {
      const ready = readyLine.exec(line);
      if (ready) return ready[1];
    }
    throw new Error(`rapt did not start:\n${log}`);
  }

  async stop(signal) {
    if (this.#process.kill(signal)) await once(this.#process, "exit");
  }

  async startAgain() {
    await this.#run(new URL(this.url).host, /ready at (\S+)/);
  }

  async api(method, path, body) {
    const headers = { origin: this.url, cookie: this.cookie ?? "", "content-type": "application/json" };
    const response = await fetch(`${this.url}/api${path}`, { method, headers, body: body && JSON.stringify(body) });
    if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${await response.text()}`);
    this.cookie = response.headers.get("set-cookie")?.split(";")[0] ?? this.cookie;
    return response.status === 204 ? undefined : response.json();
  }

  sql(query, ...values) {
    return this.#query("rapt", query, values);
  }

  /** Shuts the server out of its database, or lets it in again. */
  async allowDatabase(allowed) {
    await this.#query("postgres", `ALTER DATABASE rapt ALLOW_CONNECTIONS ${allowed}`);
    if (allowed) return;
    await this.#query("postgres", "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = 'rapt'");
  }

  async #query(database, query, values) {
    const pidFile = readFileSync(join(this.#folder, "postgres", "postmaster.pid"), "utf8").split("\n");
    const client = new pg.Client({ port: Number(pidFile[3]), host: pidFile[4], user: "rapt", database });
    await client.connect();
    try {
      return (await client.query(query, values)).rows;
    } finally {
      await client.end();
    }
  }

  /** A new class, with a window short enough for a flag to come within seconds. */
  async newClass() {
    const group = await this.api("POST", "/classes", { name: "Year 9 Maths" });
    await this.api("PUT", `/classes/${group.id}/settings`, { window_seconds: 5 });
    return group;
  }

  async newLesson(group) {
    group ??= await this.newClass();
    const lesson = await this.api("POST", `/classes/${group.id}/lessons`, {});
    return { ...lesson, group, joinUrl: group.join_url, url: `${this.url}/lessons/${lesson.id}` };
  }
}
