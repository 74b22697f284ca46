// The indicators of one message, and what the message says against each.
import { hostOfAddress } from "../../message/domains.ts";
import type { Attachment } from "../../message/files.ts";
import type { Link } from "../../message/message.ts";
import type { Entry } from "../../pipeline/steps.ts";
import { isForged } from "../forgery.ts";
import { isSharedServer, standingOf } from "../reputation.ts";
import type { EvidenceReason } from "../tables.ts";
import { withoutRecipient } from "./recipient-parameters.ts";
import { canonicalAddress, canonicalUrl, keyOf, registeredDomain, type Value } from "./values.ts";

export interface Observed extends Value {
  readonly key: number;
  /** Its part in the message. Null where the message says nothing against it, as for a name that anyone can claim. */
  readonly role: Exclude<EvidenceReason, "lookalike"> | null;
}

export interface Observation {
  /** Those that get a row. */
  readonly listed: readonly Observed[];
  /** The keys of all, by which a look-up finds the message. */
  readonly keys: ReadonlySet<number>;
}

/** A newsletter has dozens of links that will never be seen again. A row for each would outweigh the mail itself. */
const ROWS = {
  threat: { domains: 8, urls: 6, urlBytes: 2048, files: 8 },
  other: { domains: 3, urls: 2, urlBytes: 250, files: 3 },
};
const MAX_LINKS = 300;

const OPTING_OUT = /unsub|opt.?out|abmeld|d[ée]sinscri|d[ée]sabonn/i;

/** Logos, signatures and scraps are sent with wanted mail too. */
function isPayload({ filename, size, contentType, detectedType }: Attachment): boolean {
  const type = detectedType ?? contentType;
  // A script is plain text too.
  const note = type === "text/plain" && /^$|\.txt$/i.test(filename ?? "");
  return size >= 16 && !note && !/^image\/(?!svg)/.test(type) && !contentType.endsWith("-signature");
}

/** The first link to each unknown host, then to each shared one, and then the rest. */
function ranked(links: ReadonlyMap<string, Link>): [string, Link][] {
  const tiers: [string, Link][][] = [[], [], [], []];
  const hosts = new Map<string, boolean>();
  for (const each of links) {
    const [, { host, text }] = each;
    const repeated = hosts.get(host);
    const standing = repeated === undefined ? standingOf(host) : null;
    const known = repeated ?? standing === "known";
    const minor = known || (repeated === undefined && OPTING_OUT.test(text));
    if (known || !minor) hosts.set(host, known);
    tiers[minor ? 3 : standing === "unknown" ? 0 : standing === "shared" ? 1 : 2]?.push(each);
  }
  return tiers.flat();
}

export function observe(entry: Entry, replyTo: readonly string[], threat: boolean): Observation {
  const { envelope, details, attachments, emails } = entry;
  const room = { ...ROWS[threat ? "threat" : "other"] };
  // A bounce comes from a server that was lied to, and quotes someone else's message.
  const bounce = details.bounce || envelope?.from === "";
  const listed: Observed[] = [];
  const keys = new Set<number>();
  function note(type: Value["type"], value: string | null, role: Observed["role"], row: boolean): boolean {
    if (!value) return false;
    const key = keyOf(value);
    if (keys.has(key)) return false;
    keys.add(key);
    if (row) listed.push({ type, value, key, role: bounce ? null : role });
    return row;
  }

  if (envelope) note("ip", envelope.ip, isSharedServer(envelope.ip, details.authentication) ? null : "source", true);
  const from = emails[0]?.from_address ?? "";
  for (const address of [from, ...replyTo.slice(0, 1)]) note("sender", canonicalAddress(address), null, true);
  note("sender", canonicalAddress(envelope?.from ?? ""), null, false);
  const author = registeredDomain(hostOfAddress(from));
  note("domain", author, details.authentication.aligned ? "sender" : null, true);

  const links = new Map<string, Link>();
  for (const link of details.links.slice(0, MAX_LINKS)) {
    const url = canonicalUrl(link.target);
    if (url && !links.has(url)) links.set(url, link);
    if (link.url !== link.target) note("url", canonicalUrl(link.url), null, false);
  }
  const victim = isForged(from, details.authentication) ? author : null;
  const domains = new Set<string | null>([null]);
  const trapDomain = hostOfAddress(envelope?.recipients[0] ?? "");
  for (const [written, { host, domain, text }] of ranked(links)) {
    // On a shared host, the parameter that holds the address may hold the destination too.
    const url = room.urls > 0 && standingOf(host) === "unknown" ? withoutRecipient(written, trapDomain) : written;
    if (url !== written) note("url", written, null, false);
    if (domain && !domains.has(domain) && note("domain", registeredDomain(domain), "link", room.domains > 0))
      room.domains--;
    domains.add(domain);
    const fits = room.urls > 0 && url.length <= room.urlBytes;
    // A link to opt out is the same in every message to one address, so it would give the honeypot away.
    const spared = !fits || (victim !== null && domain === victim) || OPTING_OUT.test(`${text} ${url}`);
    if (note("url", url, spared ? null : "link", fits)) {
      room.urls--;
      room.urlBytes -= url.length;
    }
  }

  for (const file of attachments.toSorted((a, b) => Number(isPayload(b)) - Number(isPayload(a)))) {
    if (note("hash", file.sha256, isPayload(file) ? "file" : null, room.files > 0 && file.size > 0)) room.files--;
  }
  return { listed, keys };
}
