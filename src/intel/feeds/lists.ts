// The feeds as plain lists, and as zone files for rbldnsd.
import { stringify } from "csv-stringify/sync";
import { isoTime } from "../../http/shapes.ts";
import type { FeedType } from "../tables.ts";
import type { FeedEntry } from "./entries.ts";
import { jsonItems } from "./snapshot.ts";

export const feedNames: Readonly<Record<FeedType, string>> = {
  ip: "ips",
  domain: "domains",
  url: "urls",
  hash: "hashes",
};

export const explanations: Readonly<Record<FeedEntry["reason"], string>> = {
  source: "Sent threats to honeypots",
  sender: "Authenticated sender of threats to honeypots",
  lookalike: "Deceptive name, linked from threats to honeypots",
  link: "Linked from threats to honeypots",
  file: "Attached to threats to honeypots",
  block: "Blocked by an analyst",
  campaign: "Part of a campaign that reached honeypots",
};

export const ofType = (entries: readonly FeedEntry[], type: FeedType) => entries.filter((entry) => entry.type === type);

function present({ type, value, reason, createdAt, modifiedAt, expiresAt }: FeedEntry) {
  return {
    type,
    value,
    reason,
    first_seen: isoTime(createdAt),
    updated_at: isoTime(modifiedAt),
    expires_at: isoTime(expiresAt),
  };
}

/** One value a line and nothing else, since not every firewall knows comments. */
export function* asText(items: readonly { readonly value: string }[]): Generator<string> {
  for (const { value } of items) yield `${value}\n`;
}

export const csvLine = (cells: readonly unknown[]) => stringify([cells], { escape_formulas: true });

export function* asCsv(entries: readonly FeedEntry[]): Generator<string> {
  yield "type,value,reason,first_seen,updated_at,expires_at\n";
  for (const entry of entries) yield csvLine(Object.values(present(entry)));
}

export function* asJson(entries: readonly FeedEntry[]): Generator<string> {
  yield `{"count":${entries.length},"entries":[`;
  yield* jsonItems(entries, present);
  yield "]}\n";
}

/** `test` is the entry that RFC 5782 §5 has every list carry, so that a client can tell that it works. */
export const zones = {
  ipv4: {
    dataset: "ip4set",
    test: "127.0.0.2",
    holds: ({ type, value }: FeedEntry) => type === "ip" && !value.includes(":"),
  },
  ipv6: {
    dataset: "ip6trie",
    test: "::ffff:7f00:2",
    holds: ({ type, value }: FeedEntry) => type === "ip" && value.includes(":"),
  },
  domains: { dataset: "dnset", test: "test", holds: ({ type }: FeedEntry) => type === "domain" },
};

export function* asZone(entries: readonly FeedEntry[], zone: (typeof zones)[keyof typeof zones]): Generator<string> {
  yield `# rbldnsd dataset: ${zone.dataset}\n$TTL 300\n:127.0.0.2:Seen in threats to honeypots: $\n${zone.test}\n`;
  // A leading dot covers a domain and its subdomains.
  for (const entry of entries) if (zone.holds(entry)) yield `${entry.type === "domain" ? "." : ""}${entry.value}\n`;
}
