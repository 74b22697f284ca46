// The one spelling of each kind of indicator, and the key that it is found by.
import { isIP } from "node:net";
import ipaddr from "ipaddr.js";
import { normaliseDomain } from "../../honeypots/address.ts";
import { domainOf, hostOfAddress } from "../../message/domains.ts";
import type { IndicatorType } from "../tables.ts";

export interface Value {
  readonly type: IndicatorType;
  readonly value: string;
}

/** 48 bits. The values of different types never coincide, so the type is no part of it. */
export function keyOf(value: string): number {
  let a = 0x9747b28c | 0;
  let b = value.length;
  for (let at = 0; at < value.length; at++) {
    a = Math.imul(a ^ value.charCodeAt(at), 0x5bd1e995);
    a ^= a >>> 15;
    b = Math.imul(b + a, 0x27d4eb2f);
  }
  return (b >>> 16) * 2 ** 32 + (a >>> 0);
}

/** What the URL parser would leave as it is, unless it has a dot segment or an empty query. */
const PLAIN_URL = /^https?:\/\/(?:[a-z\d-]+\.)+[a-z]+\/[\w\-./~%&=?+:,;@!*$]*$/;

const NOT_PLAIN = /\/(?:\.|%2e)|\?$/i;

/** As a browser would ask for it: with no fragment and no user name. */
export function canonicalUrl(written: string): string | null {
  if (PLAIN_URL.test(written) && !NOT_PLAIN.test(written)) return written;
  const url = URL.parse(written.replace(/^www\./i, "http://$&").replace(/^\/\//, "https://"));
  if (!url || !/^(?:https?|ftp):$/.test(url.protocol)) return null;
  return `${url.origin}${url.pathname}${url.search}`;
}

export const hostOfUrl = (url: string) => URL.parse(url)?.hostname.replace(/\.$/, "") ?? "";

/** The name that someone has registered, or null for a bare suffix, a number or a name that DNS can't hold. */
export function registeredDomain(host: string): string | null {
  const { registrable } = domainOf(host);
  return registrable && /^[a-z\d][a-z\d.-]{0,200}\.[a-z][a-z\d-]+$/.test(registrable) ? registrable : null;
}

export function canonicalAddress(address: string): string | null {
  const host = hostOfAddress(address);
  return host && address.length <= 320 ? `${address.slice(0, address.lastIndexOf("@")).toLowerCase()}@${host}` : null;
}

/** Reads what an analyst pastes, defanged or not. A host stands for its registered domain unless `keepHost`. */
export function readValue(typed: string, keepHost = false): Value | null {
  const text = typed
    .trim()
    .replace(/\[([.:@])\]|\((\.)\)/g, "$1$2")
    .replace(/^hxxp/i, "http");
  const found = (type: IndicatorType, value: string | null) => (value ? { type, value } : null);
  if (isIP(text)) return found("ip", ipaddr.process(text.replace(/%.*/, "")).toString());
  if (/^[\da-f]{64}$/i.test(text)) return found("hash", text.toLowerCase());
  if (/^[a-z]+:\/\//i.test(text)) return found("url", canonicalUrl(text));
  // An unescaped + in a query arrives as a space.
  if (text.includes("@")) return found("sender", canonicalAddress(text.replaceAll(" ", "+")));
  const host = normaliseDomain(text);
  const domain = host && registeredDomain(host);
  return found("domain", keepHost && domain ? host : domain);
}
