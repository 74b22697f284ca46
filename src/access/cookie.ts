// The cookie that holds a browser's refresh token, out of the reach of scripts.
import type { IncomingHttpHeaders } from "node:http";
import { Failure } from "../config/failure.ts";
import { lifetimeOf } from "./tokens.ts";

/** A browser shares cookies between the ports of a host (RFC 6265 §8.5), so the name keeps two appliances apart. */
function nameOf({ protocol, port }: URL): string {
  return `${protocol === "https:" ? "__Secure-" : ""}sundew_refresh${port && `_${port}`}`;
}

/** The value of a Set-Cookie header. Without a token, it clears the cookie. */
export function refreshCookie(publicUrl: string, token?: string): string {
  const url = new URL(publicUrl);
  return [
    `${nameOf(url)}=${token ?? ""}`,
    `Max-Age=${token ? lifetimeOf.cookie / 1000 : 0}`,
    `Path=${url.pathname.replace(/\/$/, "")}/v1/auth`,
    "HttpOnly",
    "SameSite=Strict",
    ...(url.protocol === "https:" ? ["Secure"] : []),
  ].join("; ");
}

export function readRefreshCookie(publicUrl: string, { cookie = "" }: IncomingHttpHeaders): string | undefined {
  const start = `${nameOf(new URL(publicUrl))}=`;
  return cookie
    .split(/; */)
    .find((each) => each.startsWith(start))
    ?.slice(start.length);
}

/**
 * SameSite lets in a page on another port or a sibling host. Such a page can't label a body as JSON without a CORS
 * preflight, which Sundew never grants. The browser's own word on the origin holds even if a proxy in front grants it.
 */
export function requireOwnPage(publicUrl: string, headers: IncomingHttpHeaders): void {
  if (!/^application\/json\s*(;|$)/i.test(headers["content-type"] ?? "")) {
    throw new Failure("forbidden", "A call that uses the cookie needs the header Content-Type: application/json.");
  }
  const { origin, host, "sec-fetch-site": site } = headers;
  // Browsers send Sec-Fetch-Site only to HTTPS and to localhost.
  const own = site
    ? site === "same-origin"
    : origin === undefined || origin === new URL(publicUrl).origin || URL.parse(origin)?.host === host;
  if (!own) throw new Failure("forbidden", `Only a page of ${publicUrl} may use the cookie.`);
}
