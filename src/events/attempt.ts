// One request to a webhook, and what came of it.
import { STATUS_CODES } from "node:http";
import { messageOf } from "../config/failure.ts";
import { version } from "../config/package.ts";
import type { HttpClient, Reply } from "../outbound/http.ts";
import { signatureHeaders, withoutSecrets } from "./secrets.ts";
import type { WebhookRow } from "./tables.ts";

export interface Content {
  readonly body: string;
  readonly headers?: Readonly<Record<string, string>>;
  /** Added to the URL. */
  readonly query?: Readonly<Record<string, string>>;
}

export interface Attempt {
  readonly at: number;
  readonly durationMs: number;
  /** Null when there was no answer. */
  readonly status: number | null;
  /** Null when the endpoint took it. */
  readonly error: string | null;
  /** The start of a refusal's body. */
  readonly body: string | null;
  /** The wait that the endpoint asked for. */
  readonly retryAfterMs: number;
}

const KEPT_CHARACTERS = 500;
const MAX_RETRY_AFTER_MS = 3_600_000;

/** Never rejects. `id` is what the receiver tells repeats by. */
export async function attempt(client: HttpClient, webhook: WebhookRow, id: string, content: Content): Promise<Attempt> {
  const at = Date.now();
  const url = new URL(webhook.url);
  for (const [name, value] of Object.entries(content.query ?? {})) url.searchParams.set(name, value);
  const headers = {
    "content-type": "application/json",
    "user-agent": `Sundew/${version}`,
    ...signatureHeaders(webhook.secret, id, content.body),
    ...content.headers,
  };
  const outcome = await client.post({ url, headers, body: content.body }).then(
    (reply) => judge(reply, webhook),
    (error: unknown) => ({ status: null, error: messageOf(error), body: null, retryAfterMs: 0 }),
  );
  return { at, durationMs: Date.now() - at, ...outcome };
}

function judge({ status, headers, body }: Reply, webhook: WebhookRow) {
  if (status >= 200 && status < 300) return { status, error: null, body: null, retryAfterMs: 0 };
  const advice = status >= 300 && status < 400 ? " Redirects are not followed: give the final URL." : "";
  return {
    status,
    error: `The endpoint answered ${`${status} ${STATUS_CODES[status] ?? ""}`.trim()}.${advice}`,
    body: withoutSecrets(body, webhook).slice(0, KEPT_CHARACTERS) || null,
    retryAfterMs: status === 429 || status === 503 ? waitOf(headers["retry-after"] ?? "") : 0,
  };
}

/** RFC 9110 §10.2.3: seconds or a date. Discord's seconds have a fraction. */
function waitOf(header: string): number {
  const wait = /^\d+(\.\d+)?$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return wait > 0 ? Math.min(Math.ceil(wait), MAX_RETRY_AFTER_MS) : 0;
}
