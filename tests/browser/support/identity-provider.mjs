import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import Provider from "oidc-provider";

export const CLIENT = { client_id: "rapt", client_secret: "a secret & its odd=characters" };

const LOGIN_FORM = `<!doctype html><title>Directory</title>
<form method="post"><label>User <input name="user"></label><button>Go</button></form>`;

/** A real OpenID provider that demands PKCE. `people` maps a user name to its claims, and may change. */
export async function startProvider(redirectUrl, people, configuration = {}) {
  const http = createServer().listen(0, "127.0.0.1");
  await once(http, "listening");
  // Another site than rapt's 127.0.0.1, as a real one is.
  const issuer = `http://localhost:${http.address().port}`;
  const key = generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ format: "jwk" });
  const provider = new Provider(issuer, {
    clients: [{ ...CLIENT, redirect_uris: [redirectUrl] }],
    jwks: { keys: [key] },
    cookies: { keys: ["for tests"] },
    pkce: { required: () => true },
    claims: { email: ["email", "email_verified"], profile: ["name"] },
    features: { devInteractions: { enabled: false } },
    ttl: Object.fromEntries(["AccessToken", "Grant", "IdToken", "Interaction", "Session"].map((kind) => [kind, 600])),
    findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, ...people[sub] }) }),
    ...configuration,
  });

  async function interact(request, response) {
    if (request.method === "GET") return response.setHeader("content-type", "text/html").end(LOGIN_FORM);
    const accountId = new URLSearchParams(await text(request)).get("user");
    if (!people[accountId]) return provider.interactionFinished(request, response, { error: "access_denied" });
    const grant = new provider.Grant({ accountId, clientId: CLIENT.client_id });
    grant.addOIDCScope("openid email profile");
    const result = { login: { accountId }, consent: { grantId: await grant.save() } };
    return provider.interactionFinished(request, response, result);
  }

  const protocol = provider.callback();
  http.on("request", (request, response) =>
    request.url.startsWith("/interaction/") ? interact(request, response) : protocol(request, response),
  );
  return { issuer, stop: () => http.close().closeAllConnections() };
}
