// A route is declared once. Validation, the handler's types, the permission check and the OpenAPI document all
// come from that declaration.
import type { IncomingHttpHeaders } from "node:http";
import type { Readable } from "node:stream";
import type { Static, TObject, TSchema } from "typebox";
import type { Caller, Requirement } from "./caller.ts";
import { closed } from "./shapes.ts";
import { validated, validatedQuery } from "./validate.ts";

export interface Operation<Path extends string = string> {
  /** The OpenAPI operationId. */
  readonly id: string;
  readonly method: "get" | "post" | "put" | "patch" | "delete";
  /** With parameters in braces. Answers under /v1 get the success envelope; all others are bare. */
  readonly path: Path;
  /** Another path that answers the same. */
  readonly alias?: string;
  readonly tag: string;
  readonly summary: string;
  readonly description: string;
  readonly permission: Requirement;
  /** Also takes the key as the HTTP Basic password, for programs that can send nothing else. */
  readonly basicAuth?: boolean;
  /** Error statuses beyond those that follow from the rest of the declaration. */
  readonly errors?: readonly number[];
}

type ParamsOf<Path> = Path extends `${string}{${infer Name}}${infer Rest}` ? Name | ParamsOf<Rest> : never;

export interface Call<Path extends string = string, Query = URLSearchParams, Body = unknown> {
  readonly params: Readonly<Record<string extends Path ? string : ParamsOf<Path>, string>>;
  readonly query: Query;
  readonly body: Body;
  readonly caller: Caller;
  readonly headers: IncomingHttpHeaders;
  /** Adds a header to the response. */
  setHeader(name: string, value: string): void;
}

export interface Download {
  readonly contentType: string;
  readonly content: Uint8Array | string | Readable;
  /** Makes the browser save it. */
  readonly filename?: string;
  /** In quotes. A request that names it in If-None-Match gets 304. */
  readonly etag?: string;
  readonly status?: number;
}

export type Answer =
  | { readonly kind: "json"; readonly data: unknown; readonly pagination?: unknown }
  | { readonly kind: "empty" }
  | ({ readonly kind: "file" } & Download);

export type Returns =
  | { readonly kind: "json" | "list"; readonly status: number; readonly schema: TSchema }
  | { readonly kind: "empty"; readonly status: 204 }
  | { readonly kind: "file"; readonly status: 200; readonly contentTypes: readonly string[] };

export interface Route extends Operation {
  readonly query: TObject;
  readonly body?: TSchema;
  readonly returns: Returns;
  run(call: Call): Promise<Answer>;
}

interface Input<Query, Body> {
  readonly query?: Query;
  readonly body?: Body;
}

const noQuery = closed({});

function checked<Path extends string, Query extends TObject, Body extends TSchema>(
  { query, body }: Input<Query, Body>,
  call: Call,
) {
  return {
    ...call,
    query: validatedQuery(query ?? noQuery, call.query),
    body: body && validated(body, call.body ?? {}),
  } as Call<Path, Static<Query>, Static<Body>>;
}

/** Answers JSON, or 204 when it declares no `response`. */
export function route<
  Path extends string,
  Query extends TObject,
  Body extends TSchema,
  Response extends TSchema | undefined = undefined,
>(
  declaration: Operation<Path> &
    Input<Query, Body> & {
      readonly status?: 200 | 201 | 202;
      readonly response?: Response;
      handler(
        call: Call<Path, Static<Query>, Static<Body>>,
      ): NoInfer<Response extends TSchema ? Static<Response> | Promise<Static<Response>> : unknown>;
    },
): Route {
  const { handler, response, status = 200, ...operation } = declaration;
  return {
    ...operation,
    query: declaration.query ?? noQuery,
    returns: response ? { kind: "json", status, schema: response } : { kind: "empty", status: 204 },
    async run(call) {
      const data = await handler(checked<Path, Query, Body>(declaration, call));
      return response ? { kind: "json", data } : { kind: "empty" };
    },
  };
}

/** Answers a file, or anything else that is not the API's own JSON. */
export function fileRoute<Path extends string, Query extends TObject, Body extends TSchema>(
  declaration: Operation<Path> &
    Input<Query, Body> & {
      readonly contentTypes: readonly string[];
      handler(call: Call<Path, Static<Query>, Static<Body>>): Download | Promise<Download>;
    },
): Route {
  const { handler, contentTypes, ...operation } = declaration;
  return {
    ...operation,
    query: declaration.query ?? noQuery,
    returns: { kind: "file", status: 200, contentTypes },
    run: async (call) => ({ kind: "file", ...(await handler(checked<Path, Query, Body>(declaration, call))) }),
  };
}

export function isEnveloped(operation: Operation): boolean {
  return operation.path.startsWith("/v1/");
}
