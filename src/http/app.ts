import { randomUUID } from "node:crypto";
import { promisify } from "node:util";
import express, {
  type ErrorRequestHandler,
  type Express,
  type Request,
  type RequestHandler,
  type Response,
} from "express";
import helmet from "helmet";
import { codeOf, Failure, messageOf } from "../config/failure.ts";
import type { Log } from "../config/log.ts";
import type { Settings } from "../config/settings.ts";
import { describeRequirement } from "./caller.ts";
import { describeError, MAX_BODY_BYTES } from "./errors.ts";
import type { Feature } from "./feature.ts";
import { type Gate, RateLimited } from "./gate.ts";
import { sendAnswer, sendError, sendRateLimited } from "./respond.ts";
import type { Route } from "./route.ts";

export interface Exchange {
  /** The operation's id, or "other". */
  readonly operation: string;
  readonly status: number;
  readonly milliseconds: number;
}

interface Needs {
  readonly settings: Settings["http"];
  readonly log: Log;
  readonly gate: Gate;
  readonly features: readonly Feature[];
  onExchange(exchange: Exchange): void;
}

// curl's -d labels JSON as a form, so the declared type is ignored. Only /v1/auth reads a cookie, and it checks the type.
// express.json would refuse the charsets that clients add to it, such as utf8 and ISO-8859-1.
const readText = promisify(express.text({ limit: MAX_BODY_BYTES, type: () => true }));

async function readBody(request: Request, response: Response): Promise<unknown> {
  await readText(request, response);
  try {
    return request.body ? JSON.parse(request.body) : undefined;
  } catch (error) {
    throw new Failure("bad_request", `The body is not valid JSON: ${messageOf(error)}`);
  }
}

export function createApp({ settings, log, gate, features, onExchange }: Needs): Express {
  const app = express();
  app
    .set("etag", false)
    .set("query parser", false)
    .set("trust proxy", [...settings.trusted_proxies]);
  app.use(observe(log, onExchange));
  app.use(
    helmet({
      contentSecurityPolicy: { useDefaults: false, directives: { defaultSrc: ["'none'"], frameAncestors: ["'none'"] } },
      strictTransportSecurity: false,
    }),
  );

  // /v1/honeypots/bulk must be tried before /v1/honeypots/{id}.
  const order = (path: string) => path.replaceAll("{", "\uffff");
  const paths = features
    .flatMap((feature) => feature.routes ?? [])
    .flatMap((route) => [route.path, ...(route.alias ? [route.alias] : [])].map((path) => ({ path, route })))
    .sort((a, b) => (order(a.path) < order(b.path) ? -1 : 1));
  const expressPath = (path: string) => path.replace(/\{(\w+)\}/g, ":$1");
  for (const { path, route } of paths) app[route.method](expressPath(path), serve(route, gate));
  for (const { path, handler } of features.flatMap((feature) => feature.mounts ?? [])) app.use(path, handler);

  for (const path of new Set(paths.map((each) => each.path))) {
    const allowed = paths.filter((each) => each.path === path).map((each) => each.route.method.toUpperCase());
    app.all(expressPath(path), (request, response) => {
      const message = `${request.method} is not allowed here. Use ${allowed.join(" or ")}.`;
      sendError(response.set("Allow", allowed.join(", ")), { code: "method_not_allowed", message, details: {} });
    });
  }
  app.use((request) => {
    throw new Failure("not_found", `There is no ${request.path}. /openapi.json lists the endpoints.`);
  });
  app.use(reportError(log));
  return app;
}

function observe(log: Log, onExchange: Needs["onExchange"]): RequestHandler {
  return (request, response, next) => {
    const started = performance.now();
    const id = `req_${randomUUID().replaceAll("-", "")}`;
    response.set({ "X-Request-Id": id, "Cache-Control": "no-store" });
    response.once("close", () => {
      const milliseconds = Math.round((performance.now() - started) * 10) / 10;
      const status = response.statusCode;
      const operation = String(response.locals.operation ?? "other");
      onExchange({ operation, status, milliseconds });
      // Neither the query nor an unknown path is logged: either may hold a key.
      const path = operation === "other" ? undefined : request.path;
      const level = status < 400 && ["GET", "HEAD"].includes(request.method) ? "debug" : "info";
      log[level]({ request_id: id, method: request.method, path, status, ms: milliseconds, ip: request.ip }, "request");
    });
    next();
  };
}

function serve(route: Route, gate: Gate): RequestHandler {
  return async (request, response) => {
    response.locals.operation = route.id;
    const query = new URLSearchParams(/\?.*/s.exec(request.originalUrl)?.[0]);
    const secret = secretOf(request, route) ?? query.get("api_key");
    query.delete("api_key");
    const { headers } = request;
    const setHeader = (name: string, value: string) => void response.setHeader(name, value);
    const ip = (request.ip ?? "").replace(/^::ffff:(?=\d+\.)/, "");

    if (route.permission !== "public")
      setHeader("WWW-Authenticate", route.basicAuth ? 'Basic realm="feeds"' : "Bearer");
    const caller = await gate({ operation: route, secret, ip, headers, setHeader });
    response.removeHeader("WWW-Authenticate");
    if (!caller.permissions.has(route.permission)) throw lacking(route);

    const body = route.body && (await readBody(request, response));
    const params = request.params as Record<string, string>;
    const answer = await route.run({ params, query, body, caller, headers, setHeader });
    await sendAnswer(request, response, route, answer);
  };
}

function secretOf(request: Request, route: Route): string | undefined {
  const [, scheme = "", value = ""] = /^(\w+) +(\S+) *$/.exec(request.headers.authorization ?? "") ?? [];
  if (scheme.toLowerCase() === "bearer") return value;
  if (scheme.toLowerCase() !== "basic" || !route.basicAuth) return undefined;
  return Buffer.from(value, "base64")
    .toString()
    .replace(/^[^:]*:/, "");
}

function lacking({ permission }: Route): Failure {
  return new Failure("forbidden", `This call needs ${describeRequirement(permission)}.`, { required: permission });
}

function reportError(log: Log): ErrorRequestHandler {
  return (error: unknown, _request, response, _next) => {
    const described = describeError(error);
    const hungUp = codeOf(error) === "ERR_STREAM_PREMATURE_CLOSE";
    if (described.code === "internal_error" && !hungUp && !(error instanceof RateLimited)) {
      log.error({ err: error, request_id: response.getHeader("X-Request-Id") }, "request failed");
    }
    // A cut connection is the only way to tell the client that a streamed file is incomplete.
    if (response.headersSent) response.destroy();
    else if (error instanceof RateLimited) sendRateLimited(response, error);
    else sendError(response, described);
  };
}
