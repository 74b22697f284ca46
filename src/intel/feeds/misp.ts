// A feed in the MISP core format: a manifest, one event for each type of indicator, and the hashes that MISP caches.
import { hash } from "node:crypto";
import { isoTime } from "../../http/shapes.ts";
import { type FeedType, feedTypes } from "../tables.ts";
import type { FeedEntry } from "./entries.ts";
import { explanations, feedNames, ofType } from "./lists.ts";
import type { Publisher } from "./publisher.ts";
import { jsonItems, type Snapshot } from "./snapshot.ts";

const attributeKinds: Readonly<Record<FeedType, object>> = {
  ip: { type: "ip-src", category: "Network activity" },
  domain: { type: "domain", category: "Network activity" },
  url: { type: "url", category: "Network activity" },
  hash: { type: "sha256", category: "Payload delivery" },
};

const seconds = (milliseconds: number) => String(Math.floor(milliseconds / 1000));

export const eventIdOf = ({ uuid }: Publisher, type: FeedType) => uuid(`event ${type}`);

function headingOf(publisher: Publisher, type: FeedType, entries: readonly FeedEntry[]) {
  const modified = entries.reduce((latest, entry) => Math.max(latest, entry.modifiedAt), 0);
  return {
    info: `${publisher.name}: ${feedNames[type]} in threats to honeypots`,
    Orgc: { name: publisher.name, uuid: publisher.uuid(`organisation ${publisher.name}`) },
    // Ongoing, and low: mass mail.
    analysis: "1",
    threat_level_id: "3",
    date: isoTime(modified).slice(0, 10),
    timestamp: seconds(modified),
    Tag: [],
  };
}

/** An empty list has no event. */
export function* asManifest({ publisher, entries }: Snapshot): Generator<string> {
  const events = feedTypes.flatMap((type) => {
    const own = ofType(entries, type);
    return own.length > 0 ? [[eventIdOf(publisher, type), headingOf(publisher, type, own)]] : [];
  });
  yield `${JSON.stringify(Object.fromEntries(events))}\n`;
}

export function* asEvent({ publisher, entries }: Snapshot, type: FeedType): Generator<string> {
  const own = ofType(entries, type);
  const heading = headingOf(publisher, type, own);
  const event = {
    uuid: eventIdOf(publisher, type),
    ...heading,
    published: true,
    publish_timestamp: heading.timestamp,
    attribute_count: String(own.length),
  };
  yield `{"Event":${JSON.stringify(event).slice(0, -1)},"Attribute":[`;
  yield* jsonItems(own, (entry) => ({
    uuid: publisher.uuid(`attribute ${entry.value}`),
    ...attributeKinds[type],
    value: entry.value,
    to_ids: true,
    comment: `${explanations[entry.reason]}. Expires ${isoTime(entry.expiresAt)}.`,
    timestamp: seconds(entry.modifiedAt),
    deleted: false,
    disable_correlation: false,
  }));
  yield "]}}\n";
}

export function* asHashes({ publisher, entries }: Snapshot): Generator<string> {
  for (const type of feedTypes) {
    const event = eventIdOf(publisher, type);
    for (const { value } of ofType(entries, type)) yield `${hash("md5", value)},${event}\n`;
  }
}
