// POSTs to URLs that users supply. It follows no redirect, bounds both the time and the bytes that an answer may take,
// and keeps connections open. No error repeats the URL's path, which may be a secret.
import { lookup } from "node:dns/promises";
import http from "node:http";
import https from "node:https";
import { isIP } from "node:net";
import { codeOf, messageOf } from "../config/failure.ts";
import type { Settings } from "../config/settings.ts";
import { createGuard, type Resolve } from "./guard.ts";

export interface Post {
  readonly url: URL;
  readonly headers: Readonly<Record<string, string>>;
  readonly body: string;
}

export interface Reply {
  readonly status: number;
  readonly headers: http.IncomingHttpHeaders;
  /** The start of it. */
  readonly body: string;
}

export interface HttpClient {
  /** Rejects when there was no answer, with a message for the admin. */
  post(post: Post): Promise<Reply>;
  /** Ends every connection, also those in use. */
  close(): void;
}

const MAX_REPLY_BYTES = 8192;
/** Under the five seconds after which Node and Apache close an idle connection. */
const IDLE_MS = 4000;

class StaleConnection extends Error {}

export function createHttpClient(
  { allow_networks, timeout }: Pick<Settings["webhooks"], "allow_networks" | "timeout">,
  resolve: Resolve = (hostname) => lookup(hostname, { all: true }),
): HttpClient {
  const guard = createGuard(allow_networks, resolve);
  const options = { keepAlive: true, timeout: IDLE_MS, lookup: guard.lookup };
  const agents = { plain: new http.Agent(options), secure: new https.Agent(options) };
  let closed = false;

  const exchange = ({ url, headers, body }: Post, deadline: number) =>
    new Promise<Reply>((answer, reject) => {
      const host = url.hostname.replace(/^\[|\]$/g, "");
      if (isIP(host)) guard.check(host);
      const [client, agent] = url.protocol === "https:" ? [https, agents.secure] : [http, agents.plain];
      const request = client.request(url, { method: "POST", headers, agent });
      const late = () => request.destroy(new Error(`No answer within ${timeout / 1000} s.`));
      const timer = setTimeout(late, deadline - performance.now());
      let answered = false;
      request.on("close", () => {
        clearTimeout(timer);
        // As after "101 Switching Protocols", which brings neither a response nor an error.
        if (!answered) reject(new Error("The connection was closed without an answer."));
      });
      request.on("error", (error) => {
        // The status is the answer, whatever becomes of the body.
        if (answered) return;
        const stale = request.reusedSocket && !closed && ["ECONNRESET", "EPIPE"].includes(codeOf(error));
        reject(stale ? new StaleConnection() : new Error(describe(error)));
      });
      request.on("response", (response) => {
        answered = true;
        const chunks: Buffer[] = [];
        let size = 0;
        response.on("data", (chunk: Buffer) => {
          chunks.push(chunk);
          size += chunk.length;
          if (size > MAX_REPLY_BYTES) response.destroy();
        });
        response.on("close", () => {
          const start = Buffer.concat(chunks).toString("utf8", 0, MAX_REPLY_BYTES);
          answer({ status: response.statusCode ?? 0, headers: response.headers, body: start });
        });
      });
      request.end(body);
    });

  return {
    async post(post) {
      const deadline = performance.now() + timeout;
      // The server may close a kept connection just as it is used again. That uses the connection up, so this ends.
      for (;;) {
        try {
          return await exchange(post, deadline);
        } catch (error) {
          if (!(error instanceof StaleConnection)) throw error;
        }
      }
    },
    close() {
      closed = true;
      for (const agent of Object.values(agents)) agent.destroy();
    },
  };
}

/** When each of a name's addresses fails, Node gives one error with no message of its own. */
export function describe(error: unknown): string {
  return error instanceof AggregateError ? error.errors.map(messageOf).join("; ") : messageOf(error).trim();
}
