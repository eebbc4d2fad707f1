import { api, Refusal } from "../net/api";
import { stored } from "../net/stored";
import type { AccountId, SignOnDeparture, SignOnOutcome } from "../protocol";
import { text } from "../text/signOn";

/** What came with the request, in its query or its form. */
export const fields = new URLSearchParams(document.querySelector<HTMLMetaElement>("meta[name=fields]")?.content);
const field = (name: string) => fields.get(name) ?? undefined;

interface Kept {
  attempt: string;
  /** A student's class. */
  joinCode?: string;
  /** The page that a member of staff had asked for. */
  next?: string;
}

const keptUnder = (state: string) => stored<Kept>("localStorage", `sign-on.${state}`);
const state = field("state") ?? "";
const kept = keptUnder(state).read();
keptUnder(state).write(undefined);

export const isLaunch = location.pathname.includes("/lti/");
const joinCode = kept?.joinCode ?? field("class");
export const startPath = joinCode ? `/join/${encodeURIComponent(joinCode)}` : "/";

function required(name: string) {
  const value = field(name);
  if (value === undefined) throw new Refusal({ code: "invalid", message: text.lacks(name) });
  return value;
}

function depart({ url, state, attempt }: SignOnDeparture) {
  keptUnder(state).write({ attempt, joinCode, next: field("next") });
  location.replace(url);
}

async function finish(linkTo?: AccountId): Promise<SignOnOutcome> {
  history.replaceState(null, "", location.pathname);
  const error = field("error");
  if (!kept) throw new Refusal({ code: "invalid", message: text.notStartedHere });
  if (error) throw new Refusal({ code: "forbidden", message: text.declined(error) });
  const both = { attempt: kept.attempt, state };
  if (isLaunch) {
    const body = { ...both, id_token: field("id_token") ?? "", link_to: linkTo };
    return api("POST", "/sign-on/lti/finish", { body });
  }
  const body = { ...both, code: field("code") ?? "", iss: field("iss"), join_code: joinCode };
  return api("POST", "/sign-on/oidc/finish", { body });
}

/** Takes the step that this address stands for. It leaves the page, unless there is something to ask. */
export async function proceed(linkTo?: AccountId): Promise<SignOnOutcome | undefined> {
  if (location.pathname.endsWith("/start")) {
    depart(await api("POST", "/sign-on/oidc/start", { body: { provider: required("provider") } }));
  } else if (location.pathname.endsWith("/login")) {
    const body = { ...Object.fromEntries(fields), iss: required("iss"), login_hint: required("login_hint") };
    depart(await api("POST", "/sign-on/lti/start", { body }));
  } else {
    const outcome = await finish(linkTo);
    if (outcome.type !== "done") return outcome;
    const next = !joinCode && kept?.next?.startsWith("/") ? kept.next : outcome.path;
    // After our own origin, no path can lead to another site.
    location.replace(location.origin + next);
  }
  return undefined;
}
