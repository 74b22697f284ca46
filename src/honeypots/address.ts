import { domainToASCII } from "node:url";

/** An address in the one form that all its spellings share. */
export interface Address {
  /** Unquoted, in lower case and in NFC. */
  readonly local: string;
  /** In lower-case punycode. */
  readonly domain: string;
}

const LABEL = /^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$/;
// RFC 5321 §4.1.2 atext, with any other visible character as RFC 6531 §3.3 allows.
const ATOM = /^[^\p{C}\p{Z}()<>[\]:;@\\,".]+$/u;

export function normaliseDomain(text: string): string | null {
  // domainToASCII reads a URL's host: it would decode %41, and stop at a slash.
  if (/[%/\\?#:\s]/.test(text)) return null;
  const domain = domainToASCII(text.replace(/\.$/, ""));
  return domain.length <= 253 && domain.split(".").every((label) => LABEL.test(label)) ? domain : null;
}

export function normaliseAddress(text: string): Address | null {
  const at = text.lastIndexOf("@");
  const domain = normaliseDomain(text.slice(at + 1));
  if (at < 1 || !domain) return null;
  const written = text.slice(0, at);
  const unquoted = /^".*"$/.test(written) ? written.slice(1, -1).replace(/\\(.)/g, "$1") : written;
  return { local: unquoted.toLowerCase().normalize("NFC"), domain };
}

/** Stricter than what is accepted from senders: a honeypot's address must be one that any mail program can write to. */
export function parseHoneypotAddress(text: string): Address | null {
  const address = normaliseAddress(text);
  const local = text.slice(0, text.lastIndexOf("@"));
  const sound = Buffer.byteLength(local) <= 64 && local.split(".").every((atom) => ATOM.test(atom));
  return sound && address && /\.[^.]*[a-z][^.]*$/.test(address.domain) ? address : null;
}
