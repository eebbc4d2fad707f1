import createClient from "openapi-fetch";
import type { ApiError, ErrorCode } from "../protocol";
import { common } from "../text/common";
import type { Method, Options, Reply, Route } from "./routes";

export class Refusal extends Error {
  readonly code: ErrorCode;
  readonly field: string | undefined;

  constructor({ code, message, field }: ApiError) {
    super(message);
    this.code = code;
    this.field = field;
  }

  /** Whatever is not the server's own error, such as a dead link or a proxy's page, means that it was not reached. */
  static from(error: unknown): Refusal {
    return error instanceof Refusal ? error : new Refusal({ code: "unavailable", message: common.unreachable });
  }
}

/** Sends `unauthenticated` whenever the server does not know who is asking. */
export const apiEvents = new EventTarget();

/** A student or a rater has a secret, where staff have a cookie. */
export interface Bearer {
  secret?: string;
}

type Unchecked = Bearer & { query?: Record<string, unknown>; body?: unknown };

/** Any route, as the client sees it. `api` has checked the call by then. */
interface AnyOperation {
  requestBody?: { content: { "application/json": unknown } };
  responses: {
    200: { content: { "application/json": unknown } };
    default: { content: { "application/json": ApiError | string } };
  };
}

const client = createClient<Record<string, Record<Lowercase<Method>, AnyOperation>>>({
  baseUrl: "/api",
  bodySerializer: (body: unknown) => (body instanceof Blob ? body : JSON.stringify(body)),
});

/** Resolves to the reply, or rejects with something that `Refusal.from` explains. */
export function api<M extends Method, R extends Route<M>>(
  method: M,
  route: R,
  ...options: Options<M, R, Bearer>
): Promise<Reply<M, R>>;
export async function api(method: Method, route: string, { query, body, secret, ...path }: Unchecked = {}) {
  const headers = {
    authorization: secret && `Bearer ${secret}`,
    ...(body instanceof Blob && { "content-type": null }),
  };
  const { data, error, response } = await client[method](route, { params: { path, query }, body, headers });
  if (data !== undefined || response.status === 204) return data;
  if (typeof error !== "object") throw Refusal.from(error);
  if (response.status === 401) apiEvents.dispatchEvent(new Event("unauthenticated"));
  throw new Refusal(error);
}
