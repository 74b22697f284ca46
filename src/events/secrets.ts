// A webhook has two secrets: the one that signs, and its URL when that alone lets anyone post to a channel.
import { createHmac, randomBytes } from "node:crypto";
import type { WebhookRow } from "./tables.ts";

type Target = Pick<WebhookRow, "url" | "format">;

const PREFIX = "whsec_";
const HIDDEN = "***";
const CHAT_HOST = /(^|\.)(slack\.com|discord(app)?\.com|office\.com|logic\.azure\.com|powerplatform\.com|ntfy\.sh)$/;

export function newSigningSecret(): string {
  return PREFIX + randomBytes(24).toString("base64");
}

export function isUsableSecret(secret: string): boolean {
  if (!secret.startsWith(PREFIX)) return true;
  const unpadded = secret.slice(PREFIX.length).replace(/={1,2}$/, "");
  return /^[A-Za-z0-9+/]+$/.test(unpadded) && unpadded.length % 4 !== 1;
}

/** The three headers of Standard Webhooks 1.0. */
export function signatureHeaders(secret: string, id: string, body: string): Record<string, string> {
  const key = secret.startsWith(PREFIX) ? Buffer.from(secret.slice(PREFIX.length), "base64") : secret;
  const timestamp = String(Math.floor(Date.now() / 1000));
  const signature = createHmac("sha256", key).update(`${id}.${timestamp}.${body}`).digest("base64");
  return { "webhook-id": id, "webhook-timestamp": timestamp, "webhook-signature": `v1,${signature}` };
}

export function hasSecretUrl({ url, format }: Target): boolean {
  return format !== "json" || CHAT_HOST.test(new URL(url).hostname);
}

/** The URL as reads show it: with no password, and for a chat service with no path. */
export function shownUrl(target: Target): string {
  const url = new URL(target.url);
  if (hasSecretUrl(target)) return `${url.origin}/${HIDDEN}`;
  if (!url.username && !url.password) return target.url;
  // A user name with no password is a token.
  url[url.password ? "password" : "username"] = HIDDEN;
  return url.href;
}

/** For an endpoint's answer, since error pages like to repeat the path. */
export function withoutSecrets(text: string, webhook: Target & Pick<WebhookRow, "secret">): string {
  const url = new URL(webhook.url);
  const parts = hasSecretUrl(webhook) ? [...url.pathname.split("/"), ...url.search.split(/[?&=]/)] : [];
  return [webhook.secret, url.password || url.username, ...parts]
    .filter((part) => part.length > 3)
    .sort((a, b) => b.length - a.length)
    .reduce((rest, part) => rest.replaceAll(part, HIDDEN), text);
}
