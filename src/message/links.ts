// Links are read, never followed or resolved.
import { domainOf } from "./domains.ts";
import type { Link } from "./message.ts";
import { redirectTarget } from "./redirects.ts";

export const MAX_LINKS = 1000;
const MAX_URL_LENGTH = 8192;
const MAX_REDIRECTS = 5;

export type WrittenLink = Pick<Link, "url" | "text" | "source">;

function webUrl(written: string | null): URL | null {
  if (!written) return null;
  const url = URL.parse(written.replace(/^www\./i, "http://$&").replace(/^\/\//, "https://"));
  return url && /^(?:https?|ftp):$/.test(url.protocol) ? url : null;
}

function linkOf({ url: written, text, source }: WrittenLink): Link | null {
  const url = written.slice(0, MAX_URL_LENGTH);
  const first = webUrl(url);
  if (!first) return null;
  let last = first;
  for (let hops = 0; hops < MAX_REDIRECTS; hops++) {
    const next = webUrl(redirectTarget(last));
    if (!next) break;
    last = next;
  }
  const host = last.hostname.replace(/\.$/, "");
  const { registrable, numeric } = domainOf(host);
  return {
    url,
    target: last === first ? url : last.href,
    host,
    domain: numeric ? null : (registrable ?? host),
    text: text.slice(0, 400).replace(/\s+/g, " ").trim().slice(0, 200),
    source,
  };
}

/** Web links, each pair of address and text once. One more than MAX_LINKS tells that there were too many. */
export function resolveLinks(written: readonly WrittenLink[]): Link[] {
  const links: Link[] = [];
  const seen = new Set<string>();
  for (const each of written) {
    const known = seen.size;
    // A bare address adds nothing to an anchor that leads to the same place.
    if (each.source === "text" && seen.has(each.url)) continue;
    seen.add(`${each.url} ${each.text}`);
    const link = seen.size > known ? linkOf(each) : null;
    seen.add(each.url);
    if (link && links.push(link) > MAX_LINKS) break;
  }
  return links;
}

const URL_IN_TEXT = /(?:https?:\/\/|\bwww\.)[^\s<>"\u3000-\u303f\uff00-\uffef]{3,2048}/gi;

export function linksInText(text: string): WrittenLink[] {
  return (text.match(URL_IN_TEXT) ?? []).map((found) => {
    let end = found.length;
    while (/[.,;:!?'*\]]/.test(found.charAt(end - 1)) || (found[end - 1] === ")" && !found.includes("("))) end--;
    return { url: found.slice(0, end), text: "", source: "text" };
  });
}
