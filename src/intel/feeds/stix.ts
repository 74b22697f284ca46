// STIX 2.1 (OASIS Standard, 2021): identity §4.5, indicator §4.7, bundle §8, patterns §9.
import { isoTime } from "../../http/shapes.ts";
import type { FeedEntry } from "./entries.ts";
import { explanations } from "./lists.ts";
import type { Publisher } from "./publisher.ts";
import { jsonItems } from "./snapshot.ts";

export const STIX_TYPE = "application/stix+json;version=2.1";

export interface StixObject {
  readonly type: string;
  readonly id: string;
  readonly modified: string;
  readonly [property: string]: unknown;
}

/** An identity never changes: another name is another identity. */
const IDENTITY_TIME = "2020-01-01T00:00:00.000Z";

export function identityOf({ name, uuid }: Publisher): StixObject {
  const times = { created: IDENTITY_TIME, modified: IDENTITY_TIME };
  return {
    type: "identity",
    spec_version: "2.1",
    id: `identity--${uuid(`identity ${name}`)}`,
    ...times,
    name,
    identity_class: "system",
  };
}

function patternOf({ type, value }: FeedEntry): string {
  const ip = value.includes(":") ? "ipv6-addr:value" : "ipv4-addr:value";
  const path = { ip, domain: "domain-name:value", url: "url:value", hash: "file:hashes.'SHA-256'" }[type];
  return `[${path} = '${value.replace(/['\\]/g, "\\$&")}']`;
}

export const indicatorIdOf = ({ uuid }: Publisher, { value }: FeedEntry) => `indicator--${uuid(`indicator ${value}`)}`;

export const versionOf = (entry: FeedEntry) => Math.max(entry.createdAt, entry.modifiedAt);

export function indicatorOf(publisher: Publisher, entry: FeedEntry, author: string): StixObject {
  return {
    type: "indicator",
    spec_version: "2.1",
    id: indicatorIdOf(publisher, entry),
    created_by_ref: author,
    created: isoTime(entry.createdAt),
    modified: isoTime(versionOf(entry)),
    name: entry.value,
    description: `${explanations[entry.reason]}.`,
    indicator_types: ["malicious-activity"],
    pattern: patternOf(entry),
    pattern_type: "stix",
    // It must be before valid_until, which for mail that was analysed late may come before the entry was made.
    valid_from: isoTime(Math.min(entry.createdAt, entry.expiresAt - 1)),
    valid_until: isoTime(entry.expiresAt),
  };
}

export function* asBundle(publisher: Publisher, name: string, entries: readonly FeedEntry[]): Generator<string> {
  const identity = identityOf(publisher);
  yield `{"type":"bundle","id":"bundle--${publisher.uuid(`bundle ${name}`)}","objects":[${JSON.stringify(identity)}`;
  if (entries.length > 0) yield ",";
  yield* jsonItems(entries, (entry) => indicatorOf(publisher, entry, identity.id));
  yield "]}\n";
}
