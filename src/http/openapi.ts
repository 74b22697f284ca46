// The OpenAPI 3.0 document, made from the route declarations.
import { isDeepStrictEqual } from "node:util";
import Type, { type TObject, type TSchema } from "typebox";
import { version } from "../config/package.ts";
import { describeRequirement } from "./caller.ts";
import { exampleOf } from "./examples.ts";
import { Pagination } from "./list/page.ts";
import { errorResponses, errorsOf, headers, Meta, rateLimitHeaders } from "./openapi-errors.ts";
import { isEnveloped, type Route } from "./route.ts";
import { closed } from "./shapes.ts";

const description = `Register honeypot addresses, and read the mail that they catch with its threat scores.

Make a key with \`sundew keys create --name NAME --permissions admin\`, and send it as \`Authorization: Bearer KEY\`.
In the explorer, paste it under **Authorize**. Calls made there are real.

Answers under \`/v1\` come in an envelope, with the result in \`data\`. Answers under \`/api/v1\` are bare.
A list's filters take an operator as a prefix, as in \`threat_score=gte:75\`.`;

export function openApiDocument(routes: readonly Route[], serverUrl: string): object {
  const paths: Record<string, Record<string, unknown>> = {};
  for (const route of routes) paths[route.path] = { ...paths[route.path], [route.method]: operationOf(route, routes) };
  const schemas: Record<string, unknown> = {};
  return {
    openapi: "3.0.3",
    info: { title: "Sundew", version, description },
    servers: [{ url: serverUrl }],
    tags: [...new Set(routes.map((route) => route.tag))].map((name) => ({ name })),
    paths: hoist(paths, schemas),
    components: {
      responses: hoist(errorResponses, schemas),
      headers,
      schemas,
      securitySchemes: {
        bearer: { type: "http", scheme: "bearer", description: "An API key or an access token." },
        query: { type: "apiKey", in: "query", name: "api_key", description: "For a client that can set no header." },
        basic: { type: "http", scheme: "basic", description: "For feeds: any user name, and the key as the password." },
      },
    },
  };
}

function operationOf(route: Route, routes: readonly Route[]): object {
  const open = route.permission === "public";
  const alias = route.alias ? ` Also answers at \`${route.alias}\`.` : "";
  return {
    operationId: route.id,
    tags: [route.tag],
    summary: route.summary,
    description: `${route.description}\n\nNeeds ${describeRequirement(route.permission)}.${alias}`,
    "x-permission": route.permission,
    security: open ? [] : [{ bearer: [] }, { query: [] }, ...(route.basicAuth ? [{ basic: [] }] : [])],
    parameters: [...pathParameters(route.path, routes), ...queryParameters(route.query)],
    requestBody: route.body && { required: true, content: json(route.body, "request") },
    responses: {
      [route.returns.status]: { ...successOf(route), headers: open ? undefined : rateLimitHeaders },
      ...errorsOf(route),
    },
  };
}

function json(schema: TSchema, use: "request" | "response") {
  return { "application/json": { schema, example: exampleOf(schema, use) } };
}

/** Each is described by the call that lists its values, which is the GET on the path before it. */
function pathParameters(path: string, routes: readonly Route[]): object[] {
  return [...path.matchAll(/\/\{(\w+)\}/g)].map(({ 1: name = "", index }) => {
    const parent = path.slice(0, index);
    const list = routes.find((each) => each.method === "get" && each.path === parent);
    const examples = (list ? [list] : routes).map(
      ({ returns }) => "schema" in returns && exampleOf(returns.schema, "response"),
    );
    const example = valueIn(examples, (key) => key === name) ?? valueIn(examples, (key) => /(^|_)id$/.test(key));
    const source = list ? `\`GET ${parent}\`` : "the API";
    return {
      name,
      in: "path",
      required: true,
      description: `As ${source} gives it.`,
      schema: { type: "string" },
      example,
    };
  });
}

/** The first text, at any depth, under a key that passes the test. */
function valueIn(node: unknown, wanted: (key: string) => boolean): string | undefined {
  if (typeof node !== "object" || node === null) return undefined;
  return Object.entries(node)
    .map(([key, value]) => (typeof value === "string" && wanted(key) ? value : valueIn(value, wanted)))
    .find(Boolean);
}

/** The explorer sends whatever example a parameter has, so an optional one shows its example in its description. */
function queryParameters(query: TObject): object[] {
  const needed: readonly string[] = query.required ?? [];
  return Object.entries(query.properties).map(([name, property]) => {
    const { description, example, ...schema } = property as { description?: string; example?: unknown };
    const parameter = { name, in: "query", required: needed.includes(name), description, schema };
    if (parameter.required) return { ...parameter, example: exampleOf(property, "request") };
    if (example === undefined) return parameter;
    return { ...parameter, description: `${description ?? ""} Example: \`${example}\``.trim() };
  });
}

function successOf(route: Route): object {
  const { returns } = route;
  if (returns.kind === "empty") return { description: "Done. There is no body." };
  if (returns.kind === "file") {
    const content = returns.contentTypes.map((type) => [type, { schema: { type: "string", format: "binary" } }]);
    return { description: "The file.", content: Object.fromEntries(content) };
  }
  const data: Record<string, TSchema> =
    returns.kind === "list" ? { data: Type.Array(returns.schema), pagination: Pagination } : { data: returns.schema };
  const schema = isEnveloped(route)
    ? closed({ success: Type.Boolean({ enum: [true] }), ...data, meta: Meta })
    : returns.schema;
  const description = returns.kind === "list" ? "A page." : { 201: "Created.", 202: "Begun." }[returns.status];
  return { description: description ?? "Done.", content: json(schema, "response") };
}

/** Moves each object schema that has a title into `named`, and leaves a reference. A variant of one stays in place. */
function hoist(node: unknown, named: Record<string, unknown>): unknown {
  if (Array.isArray(node)) return node.map((each) => hoist(each, named));
  if (typeof node !== "object" || node === null) return node;
  const entries = Object.entries(node).filter(([key, value]) => value !== undefined && !key.startsWith("~"));
  const copy = Object.fromEntries(
    entries.map(([key, value]) => [key, key === "example" ? value : hoist(value, named)]),
  );
  if (copy.type !== "object" || typeof copy.title !== "string" || copy.nullable) return copy;
  named[copy.title] ??= copy;
  return isDeepStrictEqual(named[copy.title], copy) ? { $ref: `#/components/schemas/${copy.title}` } : copy;
}
