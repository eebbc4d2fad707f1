import type { ApiError, ErrorCode } from "../protocol";
import { common } from "../text/common";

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

type Method = "GET" | "POST" | "PUT" | "PATCH" | "DELETE";

export async function api<T = undefined>(method: Method, path: string, body?: object, secret?: string): Promise<T> {
  const headers = new Headers();
  const payload = body instanceof Blob ? body : body && JSON.stringify(body);
  if (typeof payload === "string") headers.set("content-type", "application/json");
  if (secret) headers.set("authorization", `Bearer ${secret}`);
  const response = await fetch(`/api${path}`, { method, headers, body: payload });
  const answer: unknown = response.status === 204 ? undefined : await response.json();
  if (response.ok) return answer as T;
  if (response.status === 401) apiEvents.dispatchEvent(new Event("unauthenticated"));
  throw new Refusal(answer as ApiError);
}
