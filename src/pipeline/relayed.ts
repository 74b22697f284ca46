// The real source of a message that came through trusted relays. A Received field (RFC 5321 §4.4) is believed only if
// a trusted host wrote it, and within it only the address that the host saw, never one that the client claimed.
import { isIP } from "node:net";
import ipaddr from "ipaddr.js";
import type { Envelope } from "../message/envelope.ts";
import { headerValues, splitHeaders } from "../message/headers.ts";

const MAX_HEADER_BYTES = 64 * 1024;
const MAX_FIELD_LENGTH = 2000;

const LITERAL = String.raw`\[(?:IPv6:)?(?<ip>[\da-f.:]+)\](?::(?<port>\d+))?`;
const BARE = String.raw`\((?:[^\s()@=]+@)?(?<ip>[\da-f.:]+)\)`;

/** Each is anchored, so the client's HELO can only ever stand where a HELO is expected. */
const FORMS = [
  // Exchange: from HELO (IP). qmail: from NAME (HELO HELO) (IP).
  String.raw`(?<name>\S+) (?:\((?:HELO|EHLO) (?<helo>[^\s()]+)\) )?${BARE}`,
  // Postfix, Sendmail, OpenSMTPD, Gmail: from HELO (NAME [IP]). Exim: from NAME ([IP]:PORT helo=HELO).
  String.raw`(?<name>\S+) \((?:[^\s()=]+ )?${LITERAL}(?: helo=(?<helo>[^\s)]+))?`,
  // Exim, for an address with no name: from [IP] (port=PORT helo=HELO).
  String.raw`(?<name>${LITERAL}) (?:\((?:(?:helo=(?<helo>[^\s()]+)|(?:port|ident)=[^\s()]+)(?: |(?=\))))+\) )?by `,
].map((form) => new RegExp(`^from ${form}`, "i"));

type Hop = Pick<Envelope, "ip" | "port" | "helo" | "tls">;

function hopOf(field: string): Hop | null {
  for (const form of FORMS) {
    const { ip = "", port = "0", helo, name = "" } = form.exec(field)?.groups ?? {};
    if (isIP(ip) === 0) continue;
    const minor = /\bTLS ?v?1[._]([0-3])\b/.exec(field)?.[1];
    return {
      ip: String(ipaddr.process(ip)),
      port: Number(port) < 65536 ? Number(port) : 0,
      helo: (helo ?? name).slice(0, 255),
      tls: minor === undefined ? null : `TLSv1.${minor}`,
    };
  }
  return null;
}

/** The envelope as the outermost trusted relay saw it. The port is 0 unless that relay recorded it. */
export function sourceBehindRelays(raw: Buffer, envelope: Envelope, isTrusted: (ip: string) => boolean): Envelope {
  if (!isTrusted(envelope.ip)) return envelope;
  let source = envelope;
  for (const value of headerValues(splitHeaders(raw.subarray(0, MAX_HEADER_BYTES)).fields, "received")) {
    const field = value.slice(0, MAX_FIELD_LENGTH).replace(/\s+/g, " ").trim();
    // A field with no "from" records a step within one host.
    if (!/^from\b/i.test(field)) continue;
    const hop = hopOf(field);
    // Below a field that can't be read, there is no telling who wrote the next.
    if (hop === null) break;
    // A relay that hands mail to itself, as for a content filter, is still that relay.
    if (ipaddr.parse(hop.ip).range() === "loopback") continue;
    source = { ...envelope, ...hop, oddities: [] };
    if (!isTrusted(hop.ip)) break;
  }
  return source;
}
