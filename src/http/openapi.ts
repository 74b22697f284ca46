// The OpenAPI 3.0 document, made from the route declarations.
import Type, { type TObject, type TSchema } from "typebox";
import { version } from "../config/package.ts";
import { statusOfCode } from "./errors.ts";
import { Pagination } from "./list/page.ts";
import { isEnveloped, type Route } from "./route.ts";
import { closed, dictionary, oneOf, timestamp } from "./shapes.ts";

const Meta = closed({ request_id: Type.String(), timestamp: timestamp() }, { title: "Meta" });

const ErrorEnvelope = closed(
  {
    success: Type.Boolean({ enum: [false] }),
    error: closed({
      code: oneOf(Object.keys(statusOfCode)),
      message: Type.String({ description: "The cause, and where there is one, the fix." }),
      details: dictionary(Type.Unknown(), { description: "Such as the `field` and the `value` at fault." }),
    }),
    meta: Meta,
  },
  { title: "Error" },
);

const RateLimitError = closed(
  { error: oneOf(["rate_limit_exceeded"]), message: Type.String() },
  { title: "RateLimitError" },
);

const errorDescriptions: Readonly<Record<number, string>> = {
  400: "The query is not valid, or the body is not JSON.",
  401: "The key or token is missing, unknown or expired.",
  403: "The caller lacks a permission.",
  404: "There is no such resource.",
  409: "It conflicts with what exists.",
  413: "The body is larger than 10 MB.",
  422: "The body is not valid. `details.field` names the field.",
  429: "A rate limit is used up. `Retry-After` gives the wait in seconds.",
  500: "A fault in Sundew. The log has the cause, under the request id.",
  503: "It can't be done at the moment.",
};

const json = (schema: unknown) => ({ "application/json": { schema } });

export function openApiDocument(routes: readonly Route[], serverUrl: string): object {
  const paths: Record<string, Record<string, unknown>> = {};
  for (const route of routes) paths[route.path] = { ...paths[route.path], [route.method]: operationOf(route) };
  const responses = Object.fromEntries(
    Object.entries(errorDescriptions).map(([status, description]) => [
      `Error${status}`,
      { description, content: json(status === "429" ? RateLimitError : ErrorEnvelope) },
    ]),
  );
  const schemas: Record<string, unknown> = {};
  return {
    openapi: "3.0.3",
    info: {
      title: "Sundew",
      version,
      description: "Register honeypot addresses, and read the mail that they catch with its threat scores.",
    },
    servers: [{ url: serverUrl }],
    tags: [...new Set(routes.map((route) => route.tag))].map((name) => ({ name })),
    paths: hoist(paths, schemas),
    components: {
      responses: hoist(responses, schemas),
      schemas,
      securitySchemes: {
        bearer: { type: "http", scheme: "bearer", description: "An API key or an access token." },
        query: { type: "apiKey", in: "query", name: "api_key" },
        basic: { type: "http", scheme: "basic", description: "Any user name, with the API key as the password." },
      },
    },
  };
}

function operationOf(route: Route): object {
  const open = route.permission === "public";
  const pathParameters = [...route.path.matchAll(/\{(\w+)\}/g)].map(([, name]) => ({
    name,
    in: "path",
    required: true,
    schema: { type: "string" },
  }));
  const errors = [
    ...[400, 500, ...(route.errors ?? [])],
    ...(open ? [] : [401, 403, 429, 503]),
    ...(pathParameters.length > 0 ? [404] : []),
    ...(route.body ? [413, 422] : []),
  ];
  return {
    operationId: route.id,
    tags: [route.tag],
    summary: route.summary,
    description: open ? route.description : `${route.description}\n\nPermission: \`${route.permission}\`.`,
    "x-permission": route.permission,
    security: open ? [] : [{ bearer: [] }, { query: [] }, ...(route.basicAuth ? [{ basic: [] }] : [])],
    parameters: [...pathParameters, ...queryParameters(route.query)],
    requestBody: route.body && { required: true, content: json(route.body) },
    responses: {
      [route.returns.status]: successOf(route),
      ...Object.fromEntries(errors.map((status) => [status, { $ref: `#/components/responses/Error${status}` }])),
    },
  };
}

function queryParameters(query: TObject): object[] {
  const required: readonly string[] = query.required ?? [];
  return Object.entries(query.properties).map(([name, property]) => {
    const { description, ...schema } = property as { description?: string };
    return { name, in: "query", required: required.includes(name), description, schema };
  });
}

function successOf(route: Route): object {
  const { returns } = route;
  if (returns.kind === "empty") return { description: "Done." };
  if (returns.kind === "file") {
    const content = returns.contentTypes.map((type) => [type, { schema: { type: "string", format: "binary" } }]);
    return { description: "The file.", content: Object.fromEntries(content) };
  }
  const data: Record<string, TSchema> =
    returns.kind === "list" ? { data: Type.Array(returns.schema), pagination: Pagination } : { data: returns.schema };
  const schema = isEnveloped(route)
    ? closed({ success: Type.Boolean({ enum: [true] }), ...data, meta: Meta })
    : returns.schema;
  return { description: returns.status === 201 ? "Created." : "Done.", content: json(schema) };
}

/** Moves each object schema that has a title into `named`, and leaves a reference. */
function hoist(node: unknown, named: Record<string, unknown>): unknown {
  if (Array.isArray(node)) return node.map((each) => hoist(each, named));
  if (typeof node !== "object" || node === null) return node;
  const entries = Object.entries(node).filter(([key, value]) => value !== undefined && !key.startsWith("~"));
  const copy = Object.fromEntries(
    entries.map(([key, value]) => [key, key === "example" ? value : hoist(value, named)]),
  );
  if (copy.type !== "object" || typeof copy.title !== "string" || copy.nullable) return copy;
  named[copy.title] = copy;
  return { $ref: `#/components/schemas/${copy.title}` };
}
