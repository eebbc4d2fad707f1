import { api, Refusal } from "../net/api";
import { stored } from "../net/stored";
import type { AccountId, LtiFinish, OidcFinish, SignOnDeparture, SignOnOutcome } from "../protocol";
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

async function depart(path: string, body: object) {
  const { url, state, attempt } = await api<SignOnDeparture>("POST", path, body);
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
    const body: LtiFinish = { ...both, id_token: field("id_token") ?? "", link_to: linkTo };
    return api("POST", "/sign-on/lti/finish", body);
  }
  const body: OidcFinish = { ...both, code: field("code") ?? "", iss: field("iss"), join_code: joinCode };
  return api("POST", "/sign-on/oidc/finish", body);
}

/** Takes the step that this address stands for. It leaves the page, unless there is something to ask. */
export async function proceed(linkTo?: AccountId): Promise<SignOnOutcome | undefined> {
  if (location.pathname.endsWith("/start")) await depart("/sign-on/oidc/start", { provider: field("provider") });
  else if (location.pathname.endsWith("/login")) await depart("/sign-on/lti/start", Object.fromEntries(fields));
  else {
    const outcome = await finish(linkTo);
    if (outcome.type !== "done") return outcome;
    const next = !joinCode && kept?.next?.startsWith("/") ? kept.next : outcome.path;
    // After our own origin, no path can lead to another site.
    location.replace(location.origin + next);
  }
  return undefined;
}
