import { createFinalURL, createQuerySerializer, defaultPathSerializer } from "openapi-fetch";
import type { paths } from "../protocol";

/** The OpenAPI document's paths, without their `/api`. */
type Routes = { [Path in keyof paths as Path extends `/api${infer Rest}` ? Rest : never]: paths[Path] };

export type Method = "GET" | "POST" | "PUT" | "PATCH" | "DELETE";

export type Route<M extends Method> = {
  [R in keyof Routes]: Routes[R][Lowercase<M>] extends object ? R : never;
}[keyof Routes];

type Operation<M extends Method, R extends keyof Routes> = Routes[R][Lowercase<M>];
type Json<Message, Otherwise> = Message extends { content: { "application/json": infer T } } ? T : Otherwise;
type Answers<Op> = Op extends { responses: infer All } ? All[Exclude<keyof All, "default">] : never;

export type Reply<M extends Method, R extends keyof Routes> = Json<Answers<Operation<M, R>>, undefined>;

type InPath<Op> = Op extends { parameters: { path: infer Names } } ? Names : never;
type Inputs<Op extends Operation<Method, keyof Routes>> = ([InPath<Op>] extends [never] ? unknown : InPath<Op>) &
  Pick<NonNullable<Op>["parameters"], "query"> &
  (Op extends { requestBody: infer Body } ? { body: Json<Body, Blob> } : { body?: never });

/** The parameters of the path by their names, `query`, `body` and `More`. They may be left out if none is needed. */
export type Options<M extends Method, R extends keyof Routes, More = unknown> =
  Partial<Inputs<Operation<M, R>>> extends Inputs<Operation<M, R>>
    ? [options?: Inputs<Operation<M, R>> & More]
    : [options: Inputs<Operation<M, R>> & More];

/** A route with its parameters filled in, for a link or a socket. Its type remembers what comes from there. */
export type Address<T> = string & { readonly replies: T };

export function address<R extends Route<"GET">>(route: R, ...options: Options<"GET", R>): Address<Reply<"GET", R>>;
export function address(route: string, { query, ...path }: { query?: Record<string, unknown> } = {}) {
  const serializers = { querySerializer: createQuerySerializer(), pathSerializer: defaultPathSerializer };
  return createFinalURL(route, { baseUrl: "/api", params: { path, query }, ...serializers });
}
