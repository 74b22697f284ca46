// The arguments of EHLO, MAIL and RCPT. A honeypot wants the mail of sloppy senders most of all, so whatever can be
// understood is accepted, and its departure from RFC 5321 §4.1.2 is noted.
import { isIPv4, isIPv6 } from "node:net";
import type { Oddity } from "../message/envelope.ts";

export interface Helo {
  readonly name: string;
  readonly oddity: Oddity | null;
}

export interface Path {
  /** Empty for `<>`. */
  readonly address: string;
  /** The SIZE parameter (RFC 1870), or 0. No other parameter changes what a final receiver does. */
  readonly size: number;
  readonly oddities: readonly Oddity[];
}

const MAX_DOMAIN_LENGTH = 255;
const LABEL = /^(?!-)[a-z\d\u00a0-\ufffc-]{1,63}(?<!-)$/i;
const ATOM = /^[\w!#$%&'*+/=?^`{|}~\u00a0-\ufffc-]+$/;
const QUOTED_STRING = /^"(?:[^"\\\ufffd]|\\.)*"$/;
const BRACKETED = /^<((?:"(?:[^"\\]|\\.)*"|[^>"])*)>/s;
const SOURCE_ROUTE = /^@[^:]*:/;

const withoutControls = (text: string) => text.replace(/\p{Cc}/gu, "\ufffd");

function isHost(host: string): boolean {
  if (host.startsWith("[") && host.endsWith("]")) {
    return /^\[IPv6:/i.test(host) ? isIPv6(host.slice(6, -1)) : isIPv4(host.slice(1, -1));
  }
  return host.length <= MAX_DOMAIN_LENGTH && !isIPv4(host) && host.split(".").every((label) => LABEL.test(label));
}

function isMailbox(address: string): boolean {
  const at = address.lastIndexOf("@");
  const local = address.slice(0, Math.max(at, 0));
  return (
    (local.split(".").every((atom) => ATOM.test(atom)) || QUOTED_STRING.test(local)) && isHost(address.slice(at + 1))
  );
}

export function parseHelo(argument: string): Helo {
  const name = withoutControls(argument).slice(0, MAX_DOMAIN_LENGTH).toWellFormed();
  if (name === "") return { name, oddity: "empty_helo" };
  return { name, oddity: isHost(argument) ? null : "invalid_helo" };
}

/** Reads `FROM:<address> parameters` or `TO:<address> parameters`. Null when the keyword is missing. */
export function parsePath(keyword: "FROM" | "TO", argument: string): Path | null {
  const colon = argument.indexOf(":");
  if (colon < 0 || argument.slice(0, colon).trimEnd().toUpperCase() !== keyword) return null;
  const { path, parameters, oddity } = splitPath(argument.slice(colon + 1).trim());
  // RFC 5321 §4.1.1.3: a source route is ignored, and `postmaster` needs no domain.
  const address = withoutControls(path.trim().replace(SOURCE_ROUTE, ""));
  const oddities = new Set<Oddity>(oddity ? [oddity] : []);
  const special = keyword === "FROM" ? "" : "postmaster";
  if (address.toLowerCase() !== special && !isMailbox(address)) oddities.add("malformed_address");
  return { address, size: Number(/(?:^|\s)SIZE=(\d+)(?:\s|$)/i.exec(parameters)?.[1] ?? 0), oddities: [...oddities] };
}

function splitPath(text: string): { path: string; parameters: string; oddity: Oddity | null } {
  const bracketed = BRACKETED.exec(text);
  if (bracketed && !bracketed[1]?.startsWith("<")) {
    return { path: bracketed[1] ?? "", parameters: text.slice(bracketed[0].length), oddity: null };
  }
  // `Name <address>`, `<<address>>` and `<address`. The brackets in a parameter, as in `AUTH=<>`, are not the path's.
  const nested = /(?:^|[^=])<([^<>\s]*)(?=[>\s]|$)/.exec(text);
  if (nested) {
    const parameters = text.slice(nested.index + nested[0].length);
    return { path: nested[1] ?? "", parameters, oddity: "malformed_address" };
  }
  const [path = ""] = text.split(/\s/, 1);
  return { path, parameters: text.slice(path.length), oddity: "bare_address" };
}
