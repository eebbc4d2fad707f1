import assert from "node:assert/strict";
import { after, test } from "node:test";
import { assertAccessible, button, launch, newProfile, shows, until } from "./support/browser.mjs";
import { startPlatform } from "./support/lti-platform.mjs";
import { openAsTeacher } from "./support/people.mjs";
import { ADMIN, Server } from "./support/server.mjs";

const VOCABULARY = "http://purl.imsglobal.org/vocab/lis/v2";
const CLAIM = "https://purl.imsglobal.org/spec/lti/claim";
const member = (user_id, role, name, more) => ({ user_id, roles: [`${VOCABULARY}/${role}`], name, ...more });
const MEMBERS = [
  member("maya", "membership#Instructor", "Maya", { email: ADMIN.email }),
  member("ada", "membership#Learner", "Ada Lovelace", { email: "ada@example.org" }),
  member("bo", "membership#Learner", undefined, { given_name: "Bo", family_name: "Andersen" }),
  member("gone", "membership#Learner", "Gone Away", { status: "Inactive" }),
  member("parent", "membership#Mentor", "A Parent"),
  member("elsewhere", "institution/person#Instructor", "Teaches Another Course"),
  member("tom", "membership#Instructor", "Tom Ito", { email: "tom@example.org" }),
  member("poser", "membership#Instructor", "Not Maya", { email: ADMIN.email }),
  member("cy", "membership#Learner", "Cy\tYoung"),
];

const server = await Server.withSchool();
const platform = await startPlatform(server.url);
await platform.change({ members: MEMBERS });
const browser = await launch(["--test-third-party-cookie-phaseout"]);
after(() => Promise.all([server.stop(), browser.close(), platform.stop()]));

async function follow(t, user, prepare) {
  const page = await (await newProfile(t, browser)).newPage();
  await prepare?.(page);
  await page.goto(`${platform.site}/link?user=${user}`, { waitUntil: "commit" });
  return page;
}

async function followInFrame(t, user) {
  const context = await newProfile(t, browser);
  const course = await context.newPage();
  await course.goto(`${platform.site}/framed?user=${user}`);
  const opened = context.waitForEvent("page");
  await course.frameLocator("iframe").getByRole("link", { name: "Open in a new tab" }).click();
  return opened;
}

async function roster() {
  const rows = await server.sql("SELECT name FROM students WHERE on_roster ORDER BY name");
  return rows.map(({ name }) => name);
}

const classPage = (page) => page.getByRole("heading", { name: "Year 9 <Maths>" }).waitFor();

test("an admin registers the platform, which is refused until then", async (t) => {
  await shows(await follow(t, "maya"), "This learning platform is not registered here");
  const page = await openAsTeacher(t, browser, server, `${server.url}/school/sign-in`);
  await button(page, "Add a platform").click();
  for (const [label, value] of Object.entries({
    Name: "Hillside Learn",
    "Platform’s address": platform.site,
    Issuer: platform.site,
    "Client ID": "rapt",
    "Deployment IDs": "deployment-1",
    "Authentication request URL": `${platform.site}/authorize`,
    "Access token URL": `${platform.site}/token`,
    "Platform’s keyset URL": `${platform.site}/keys`,
  })) {
    await page.getByLabel(label, { exact: true }).fill(value);
  }
  await assertAccessible(page);
  await button(page, "Save").click();
  await shows(page, "Existing teachers only");
  await assertAccessible(page);
  await shows(await follow(t, "ada"), "Your teacher has not opened rapt from this course yet");
});

test("an instructor comes from a frame, links their account once, and finds the paged roster", async (t) => {
  const page = await followInFrame(t, "maya");
  await shows(page, "This is your first visit from Hillside Learn");
  await assertAccessible(page);
  await page.request.post(`${server.url}/api/session`, { data: { email: ADMIN.email, password: ADMIN.password } });
  await button(page, "Continue").click();
  await shows(page, `will sign you in as ${ADMIN.name}`);
  await button(page, "Link and continue").click();
  await classPage(page);
  await shows(page, "Roster read");
  assert.deepEqual(await roster(), ["Ada Lovelace", "Bo Andersen", "Cy Young"]);
  await assertAccessible(page);

  await classPage(await follow(t, "maya"));
  assert.equal((await server.api("GET", "/classes")).length, 1);
});

test("a learner comes from a frame as their roster row, and a borrowed address opens nobody else's", async (t) => {
  await shows(await followInFrame(t, "ada"), "Ada Lovelace");
  const borrower = member("dee", "membership#Learner", "Dee Okoro", { email: "ada@example.org" });
  await platform.change({ members: [...MEMBERS, borrower] });
  await shows(await follow(t, "dee"), "Dee Okoro");
  assert.deepEqual(await roster(), ["Ada Lovelace", "Bo Andersen", "Cy Young", "Dee Okoro"]);
  assert.deepEqual(await server.sql("SELECT name FROM students WHERE email IS NOT NULL"), []);
  for (const user of ["parent", "elsewhere"]) await shows(await follow(t, user), "you neither teach nor study");
});

test("an instructor gets an account only where the admin allows, and never somebody's by their address", async (t) => {
  await shows(await follow(t, "tom"), "Sign in once");
  const [{ id, settings }] = (await server.api("GET", "/school/sign-on")).platforms;
  await server.api("PUT", `/school/lti-platforms/${id}`, { ...settings, makes_teachers: true });
  await classPage(await follow(t, "tom"));
  assert.deepEqual(await server.sql("SELECT FROM accounts WHERE email = 'tom@example.org'"), []);
  await shows(await follow(t, "poser"), "Sign in once");
  const accounts = await server.sql("SELECT name, role FROM accounts ORDER BY name");
  assert.deepEqual(accounts.map(Object.values).join(), "Maya Okafor,admin,Tom Ito,teacher");
});

test("the roster follows the course, but not a list that breaks off or leads elsewhere", async (t) => {
  const [group] = await server.api("GET", "/classes");
  const page = await openAsTeacher(t, browser, server, `${server.url}/classes/${group.id}`);
  const before = await roster();
  const members = MEMBERS.filter(({ user_id }) => !["ada", "cy"].includes(user_id));
  for (const [course, said] of [
    [{ members, failing_page: 3 }, "it answered 500"],
    [{ failing_page: 0, next_site: platform.site.replace("localhost", "127.0.0.1") }, "the admin allowed only"],
  ]) {
    await platform.change(course);
    await button(page, "Read the roster now").click();
    await shows(page, said);
    assert.deepEqual(await roster(), before);
  }
  await platform.change({ next_site: null });
  await button(page, "Read the roster now").click();
  await page.getByText("could not be read").waitFor({ state: "detached" });
  assert.deepEqual(await roster(), ["Bo Andersen"]);
  assert.equal((await server.sql("SELECT FROM students WHERE name = 'Ada Lovelace'")).length, 1);
  await platform.change({ members: MEMBERS });
});

async function heldLaunch(t) {
  let held;
  const hold = (route) => {
    held = route.request().postDataJSON();
    return route.abort();
  };
  await follow(t, "ada", (page) => page.route("**/lti/finish", hold));
  return until("the launch arrives", () => held);
}

const finish = (launch) => server.api("POST", "/sign-on/lti/finish", launch);

test("a launch is good once, only as it was signed, and on a server that did not start it", async (t) => {
  const held = await heldLaunch(t);
  await server.stop();
  await server.startAgain();
  const { attempt, state } = await server.api("POST", "/sign-on/lti/start", { iss: platform.site, login_hint: "ada" });
  await assert.rejects(finish({ ...held, attempt, state }), /started in another browser/);
  const [header, claims, signature] = held.id_token.split(".");
  const changed = Buffer.from(Buffer.from(claims, "base64url").toString().replace("Learner", "Instructor"));
  const id_token = [header, changed.toString("base64url"), signature].join(".");
  await assert.rejects(finish({ ...held, id_token }), /signature is wrong/);
  assert.equal((await finish(held)).type, "done");
  await assert.rejects(finish(held), /used already/);
});

test("a launch that is old, or meant for something else, is refused by name", async (t) => {
  for (const [change, cause] of [
    [{ lifetime: -600 }, /has expired/],
    [{ claims: { aud: "another" } }, /meant for another tool/],
    [{ claims: { iss: "https://elsewhere.example" } }, /another issuer/],
    [{ claims: { [`${CLAIM}/deployment_id`]: "2" } }, /deployment is not registered/],
    [{ claims: { [`${CLAIM}/message_type`]: "LtiDeepLinkingRequest" } }, /not an LTI 1.3 link/],
    [{ claims: { [`${CLAIM}/context`]: null } }, /not in a course/],
  ]) {
    await platform.change({ lifetime: 300, claims: {}, ...change });
    await assert.rejects(finish(await heldLaunch(t)), cause);
  }
});

test("a platform's new key is picked up", async (t) => {
  await platform.change({ claims: {} });
  await platform.rotateKey();
  const held = await heldLaunch(t);
  await until("the launch is taken", () => finish(held).catch(() => false));
});
