// Every file under /v1/feeds, declared once for its route and for the index.
import { type FeedType, feedTypes } from "../tables.ts";
import type { FeedEntry } from "./entries.ts";
import { asCsv, asJson, asText, asZone, feedNames, ofType, zones } from "./lists.ts";
import { asHashes, asManifest } from "./misp.ts";
import type { Snapshot } from "./snapshot.ts";
import { asBundle, STIX_TYPE } from "./stix.ts";

export const feedFormats = ["txt", "csv", "json", "rbldnsd", "stix", "taxii", "misp"] as const;

export interface FeedFile {
  /** Its path under /v1/feeds. */
  readonly name: string;
  readonly format: (typeof feedFormats)[number];
  /** Null if it holds all. */
  readonly type: FeedType | null;
  readonly contentType: string;
  readonly description: string;
  holds(entry: FeedEntry): boolean;
  pieces(snapshot: Snapshot): Iterable<string>;
}

export const mediaTypes = {
  txt: "text/plain; charset=utf-8",
  csv: "text/csv; charset=utf-8",
  json: "application/json",
};

const contents: Readonly<Record<FeedType, string>> = {
  ip: "The addresses of servers that send threats",
  domain: "The domains that send threats under their own name, or that imitate another",
  url: "The URLs that threats link to",
  hash: "The SHA-256 of the files that threats carry",
};

const lists = [
  ["txt", asText, "one a line"],
  ["csv", asCsv, "as CSV, with reasons and expiry"],
  ["json", asJson, "as JSON, with reasons and expiry"],
] as const;

const all = { type: null, holds: () => true };

export const feedFiles: readonly FeedFile[] = [
  ...feedTypes.flatMap((type) =>
    lists.map(
      ([format, write, how]): FeedFile => ({
        name: `${feedNames[type]}.${format}`,
        format,
        type,
        contentType: mediaTypes[format],
        description: `${contents[type]}, ${how}.`,
        holds: (entry) => entry.type === type,
        pieces: ({ entries }) => write(ofType(entries, type)),
      }),
    ),
  ),
  ...Object.entries(zones).map(
    ([name, zone]): FeedFile => ({
      name: `rbldnsd/${name}.zone`,
      format: "rbldnsd",
      type: name === "domains" ? "domain" : "ip",
      contentType: mediaTypes.txt,
      description: `An rbldnsd zone of the dataset type ${zone.dataset}, with the test entry of RFC 5782.`,
      holds: zone.holds,
      pieces: ({ entries }) => asZone(entries, zone),
    }),
  ),
  {
    ...all,
    name: "stix.json",
    format: "stix",
    contentType: STIX_TYPE,
    description: "All entries as a STIX 2.1 bundle of indicators, whose ids are stable.",
    pieces: ({ publisher, entries }) => asBundle(publisher, "feed", entries),
  },
  {
    ...all,
    name: "misp/manifest.json",
    format: "misp",
    contentType: mediaTypes.json,
    description: "The manifest of a MISP feed of all entries. Give MISP the URL without /manifest.json.",
    pieces: asManifest,
  },
  {
    ...all,
    name: "misp/hashes.csv",
    format: "misp",
    contentType: mediaTypes.csv,
    description: "What MISP reads to cache the feed: the MD5 of each value, and its event.",
    pieces: asHashes,
  },
];
