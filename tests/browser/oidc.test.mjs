import assert from "node:assert/strict";
import { after, test } from "node:test";
import { assertAccessible, button, launch, newProfile, shows } from "./support/browser.mjs";
import { CLIENT, startProvider } from "./support/identity-provider.mjs";
import { openAsTeacher } from "./support/people.mjs";
import { ADMIN, Server } from "./support/server.mjs";

const verified = (name, email) => ({ name, email, email_verified: true });
const PEOPLE = {
  maya: verified("Maya", "Maya@Example.org"),
  newcomer: verified("Noor Haddad", "noor@example.org"),
  ada: verified("Ada Lovelace", "ada@example.org"),
  outsider: verified("Eve", "eve@example.org.elsewhere.example"),
  unverified: { ...verified("Not Maya", ADMIN.email), email_verified: false },
  unmarked: { name: "Bo Andersen", email: "bo@example.org" },
};

const server = await Server.withSchool();
const provider = await startProvider(`${server.url}/sign-on/return`, PEOPLE);
const browser = await launch(["--test-third-party-cookie-phaseout"]);
after(() => Promise.all([server.stop(), browser.close(), provider.stop()]));

async function signIn(t, user, { url = server.url, name = "Hillside ID", prepare } = {}) {
  const page = await (await newProfile(t, browser)).newPage();
  await prepare?.(page);
  await page.goto(url);
  await page.getByRole("link", { name: `Sign in with ${name}` }).click();
  await page.getByLabel("User").fill(user);
  await button(page, "Go").click();
  return page;
}

const accountOf = async (page) => (await (await page.request.get(`${server.url}/api/session`)).json()).account;

async function assertRefused(page, cause) {
  await shows(page, cause);
  assert.equal(await accountOf(page), null);
}

test("an admin adds a provider, and a wrong issuer is named at its field", async (t) => {
  const page = await openAsTeacher(t, browser, server, `${server.url}/school/sign-in`);
  await shows(page, `${server.url}/sign-on/return`);
  await button(page, "Add a provider").click();
  await page.getByLabel("Name on the button").fill("Hillside ID");
  await page.getByLabel("Issuer").fill(`${provider.issuer}/nothing`);
  await page.getByLabel("Client ID").fill(CLIENT.client_id);
  await page.getByLabel("Client secret").fill(CLIENT.client_secret);
  await page.getByLabel("Allowed domains").fill("@Example.org, pupils.example.org");
  await button(page, "Save").click();
  await shows(page, "No OpenID Connect provider was found there");
  await assertAccessible(page);
  await page.getByLabel("Issuer").fill(provider.issuer);
  await button(page, "Save").click();
  await shows(page, `This server calls ${provider.issuer}`);
  await assertAccessible(page);
});

test("staff sign in to their account, or take up an invitation, and land where they were going", async (t) => {
  const maya = await signIn(t, "maya", { url: `${server.url}/school/sign-in` });
  await maya.getByRole("heading", { name: "School sign-in" }).waitFor();
  assert.equal((await accountOf(maya)).email, ADMIN.email);

  await server.api("POST", "/school/invitations", { email: PEOPLE.newcomer.email, role: "teacher" });
  const noor = await signIn(t, "newcomer");
  await noor.getByRole("heading", { name: "Your classes" }).waitFor();
  const { name, role } = await accountOf(noor);
  assert.deepEqual([name, role], ["Noor Haddad", "teacher"]);
  await assert.rejects(server.api("POST", "/session", { email: PEOPLE.newcomer.email, password: "" }), /401/);

  await server.sql("UPDATE accounts SET disabled = true WHERE email = $1", PEOPLE.newcomer.email);
  await assertRefused(await signIn(t, "newcomer"), "This account is disabled");
});

test("the school's domain makes nobody a teacher, and other or unverified addresses are refused", async (t) => {
  const ada = await signIn(t, "ada");
  await assertRefused(ada, "ada@example.org has no teacher's account");
  await assertAccessible(ada);
  await assertRefused(await signIn(t, "unverified"), "has not verified");
  await assertRefused(await signIn(t, "nobody"), "cancelled or refused (access_denied)");
  const group = await server.newClass();
  await assertRefused(await signIn(t, "outsider", { url: group.join_url }), "is not an address of this school");
  await assertRefused(await signIn(t, "unmarked", { url: group.join_url }), "has not verified");
  assert.deepEqual(await server.sql("SELECT name FROM students"), []);
});

test("a student is their roster row on every device, and never someone who typed their name", async (t) => {
  const group = await server.newClass();
  await server.api("POST", `/join/${group.join_code}`, { name: "Ada Lovelace" });
  const row = "INSERT INTO students (class_id, name, email, simulated, on_roster, joined)";
  await server.sql(`${row} VALUES ($1, 'Ada King', 'ada@example.org', false, true, false)`, group.id);
  const page = await (await newProfile(t, browser)).newPage();
  await page.goto(group.join_url);
  await shows(page, "Sign in with Hillside ID");
  await assertAccessible(page);
  for (let device = 0; device < 2; device++) {
    const ada = await signIn(t, "ada", { url: group.join_url });
    await shows(ada, "Ada King");
    assert.equal(await accountOf(ada), null);
  }
  const students = await server.api("GET", `/classes/${group.id}/students`);
  assert.equal(students.map(({ name }) => name).join(), "Ada King,Ada Lovelace");
});

test("an answer is good once, only with its own attempt, and on a server that did not start it", async (t) => {
  let held;
  const hold = (route) => {
    held = route.request().postDataJSON();
    return route.abort();
  };
  await shows(await signIn(t, "maya", { prepare: (page) => page.route("**/oidc/finish", hold) }), "cannot be reached");
  await server.stop();
  await server.startAgain();
  const finish = (change) => server.api("POST", "/sign-on/oidc/finish", { ...held, ...change });
  const [{ id }] = await server.api("GET", "/sign-on");
  const { attempt, state } = await server.api("POST", "/sign-on/oidc/start", { provider: id });
  await assert.rejects(finish({ attempt }), /not started in this browser/);
  await assert.rejects(finish({ attempt, state }), /invalid_grant/);
  await assert.rejects(finish({ iss: "https://elsewhere.example" }), /did not come from/);
  assert.deepEqual(await finish(), { type: "done", path: "/" });
  await assert.rejects(finish(), /invalid_grant/);
});

test("a second provider has the address in its token, marks none as verified, and is for students only", async (t) => {
  const second = await startProvider(`${server.url}/sign-on/return`, PEOPLE, {
    conformIdTokenClaims: false,
    features: { devInteractions: { enabled: false }, userinfo: { enabled: false } },
  });
  t.after(second.stop);
  const { client_id, client_secret } = CLIENT;
  const use = { for_staff: false, for_students: true, trusts_addresses: true };
  const settings = { name: "Pupils", issuer: second.issuer, client_id, domains: ["example.org"], ...use };
  const { id } = await server.api("POST", "/school/oidc-providers", { settings, client_secret });
  const options = { url: (await server.newClass()).join_url, name: "Pupils" };
  await shows(await signIn(t, "unmarked", options), "Bo Andersen");
  await assertRefused(await signIn(t, "unverified", options), "has not verified");
  const { attempt, state } = await server.api("POST", "/sign-on/oidc/start", { provider: id });
  await assert.rejects(server.api("POST", "/sign-on/oidc/finish", { attempt, state, code: "" }), /not set up for staff/);
});
