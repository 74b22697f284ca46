// Keeps honeypot addresses out of whatever is shared. It goes by domain: any address in a domain that has, or has had,
// a honeypot counts. That covers catch-all recipients, +tags and deleted honeypots, and needs no list of addresses.
import { domainToUnicode } from "node:url";
import type { Reader } from "../store/connection.ts";
import { db } from "../store/sql.ts";

declare module "../store/tables.ts" {
  interface Tables {
    /** A trigger fills it, and nothing empties it. */
    honeypot_domains: { domain: string };
  }
}

export interface Masker {
  /** Whether the text holds such an address: plain, URL-encoded, quoted-printable, base64 or hex, or several in turn. */
  reveals(text: string): boolean;
  /** The text with each replaced by `MASK`. An encoded one takes the whole run of code with it. */
  mask(text: string): string;
}

export const MASK = "[honeypot]";

const MAX_DEPTH = 3;
const WORD = /[^\s<>"(),&?]+/g;
/** Bounce addresses and links write `=` for the @. Each match is tried against the domains from its start. */
const AFTER_AT = /[@=](?=([^@=]{1,253}))/g;
const BASE64_RUN = /[\w+/-]{8,}={0,2}/g;
const HEX_RUN = /[\da-f]{10,}/gi;
const ESCAPE = /[%=]([\da-f]{2})|&#(\d{2,3});|&#x([\da-f]{2});/gi;

const byte = (_: string, hex?: string, decimal?: string, entity?: string) =>
  String.fromCharCode(decimal ? Number(decimal) : Number.parseInt(hex ?? entity ?? "", 16));

/** Each way to read the text one layer down. A code may start anywhere within a run, so every alignment is tried. */
function* decodings(text: string): Generator<string> {
  const unescaped = text.replace(ESCAPE, byte);
  if (unescaped !== text) yield Buffer.from(unescaped, "latin1").toString();
  for (const run of text.match(BASE64_RUN) ?? []) {
    for (let skip = 0; skip < 4; skip++) yield Buffer.from(run.slice(skip), "base64").toString();
  }
  for (const run of text.match(HEX_RUN) ?? []) {
    for (let skip = 0; skip < 2; skip++) yield Buffer.from(run.slice(skip), "hex").toString();
  }
}

export function maskerFor(honeypotDomains: readonly string[]): Masker {
  const domains = new Set(honeypotDomains.flatMap((domain) => [domain, domainToUnicode(domain) || domain]));
  const lengths = [...new Set([...domains].map((domain) => domain.length))].sort((a, b) => b - a);
  // What follows the domain can't be told from the noise of a decoding, so nothing is asked of it.
  const domainLength = (rest: string) => lengths.find((length) => domains.has(rest.slice(0, length).toLowerCase()));

  function reveals(text: string, depth = 0): boolean {
    for (const [, rest = ""] of text.matchAll(AFTER_AT)) if (domainLength(rest)) return true;
    if (depth < MAX_DEPTH) for (const decoded of decodings(text)) if (reveals(decoded, depth + 1)) return true;
    return false;
  }

  function maskPlain(word: string): string {
    return word.replace(/(?<![^/:;=@[\]])[^/:;=@[\]]+@([^/:;=@[\]]+)/g, (address, rest: string) => {
      const length = domainLength(rest);
      return length ? MASK + rest.slice(length) : address;
    });
  }

  /** Takes out as little as will do. */
  function maskWord(word: string): string {
    if (!reveals(word)) return word;
    const plain = maskPlain(word);
    if (!reveals(plain)) return plain;
    const pieces = plain.replace(/[^/:;=#]+=*/g, (piece) => (reveals(piece) ? MASK : piece));
    // Base64 may hold a slash, and the piece before it would then give the start of the address away.
    return reveals(pieces) || /[\w+-]{8}\/\[honeypot\]/.test(pieces) ? MASK : pieces;
  }

  return {
    reveals: (text) => domains.size > 0 && reveals(text),
    mask(text) {
      if (domains.size === 0) return text;
      const masked = text.replace(WORD, maskWord);
      return masked.includes("&#") ? masked.replace(/\S+/g, (word) => (reveals(word) ? MASK : word)) : masked;
    },
  };
}

export function honeypotDomains(reader: Reader): string[] {
  return reader.all(db.selectFrom("honeypot_domains").select("domain")).map((row) => row.domain);
}

export function createMasker(reader: Reader): Masker {
  return maskerFor(honeypotDomains(reader));
}
