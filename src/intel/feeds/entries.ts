// Works out what the feeds list now. The queries run on a reader thread, a page at a time.
import { type SqlBool, sql } from "kysely";
import type { Settings } from "../../config/settings.ts";
import { among, db } from "../../store/sql.ts";
import type { Store } from "../../store/store.ts";
import { hostOfUrl, keyOf, registeredDomain, type Value } from "../indicators/values.ts";
import { standingOf } from "../reputation.ts";
import type { BlockRow, EvidenceReason, FeedType } from "../tables.ts";
import type { Policy } from "./policy.ts";

export interface FeedEntry {
  readonly type: FeedType;
  readonly value: string;
  readonly reason: EvidenceReason | "block" | "campaign";
  readonly createdAt: number;
  readonly modifiedAt: number;
  /** When it leaves the feeds unless more evidence comes. */
  readonly expiresAt: number;
}

export interface Basis {
  readonly store: Store;
  readonly settings: Settings;
  readonly policy: Policy;
  readonly now: number;
}

const PAGE = 200;
/** An indicator is judged by its newest evidence alone, so that a flood costs no more than a trickle. */
const NEWEST = 500;

/** The evidence that still stands. */
export function standingEvidence({ settings: { feeds }, policy, now }: Basis) {
  return db
    .selectFrom("evidence")
    .where("evidence.received_at", ">", now - feeds.lifetime)
    .where("sender", "not in", among(policy.expectedSenders))
    .where(sql<SqlBool>`exists (
      select 1 from emails indexed by emails_message cross join honeypots on honeypots.id = honeypot_id
      where emails.message_id = evidence.message_id and status = 'active'
        and max(spam_score, phishing_score, malware_score) >= ${feeds.min_score})`);
}

const siteOf = ({ type, value }: Value) =>
  type === "domain" || type === "url" ? registeredDomain(type === "url" ? hostOfUrl(value) : value) : null;

/**
 * Tells the domains, and the URLs on them, that are mostly seen in mail that is no threat. Spam that passes through a
 * mailing list gets the list's signature and footer, and spam that copies a newsletter has its links.
 */
export async function mostlyWanted(store: Store, values: readonly Value[]): Promise<(value: Value) => boolean> {
  const sites = values.flatMap((each) => siteOf(each) ?? []).filter((site) => standingOf(site) === "unknown");
  const rows = await store.read(
    db
      .selectFrom("indicators")
      .select("value")
      .where("key", "in", among(sites.map(keyOf)))
      .where(sql<SqlBool>`2 * threat_count < message_count`),
  );
  const wanted = new Set<string | null>(rows.map((row) => row.value));
  return (value) => wanted.has(siteOf(value));
}

/** Those of the indicators that have enough distinct messages against them. */
export async function provenEntries(basis: Basis, indicatorIds: readonly number[]): Promise<FeedEntry[]> {
  const { lifetime, min_messages } = basis.settings.feeds;
  const newest = standingEvidence(basis)
    .selectAll()
    .where(sql<SqlBool>`indicator_id = indicators.id`)
    .orderBy("message_id", "desc")
    .limit(NEWEST);
  const rows = await basis.store.read(
    sql<{ type: FeedType; value: string; created_at: number; proof: string }>`
      select type, value, created_at, (
        select json_array(count(*), min(received_at), max(recorded_at), max(reason)) from (
          select min(received_at) as received_at, max(recorded_at) as recorded_at, max(reason) as reason
          from ${newest} group by identity order by 1 desc limit ${min_messages}
        )
      ) as proof
      from indicators where id in ${among(indicatorIds)}`.compile(db),
  );
  const isWanted = await mostlyWanted(basis.store, rows);
  return rows.flatMap(({ type, value, created_at, proof }) => {
    const [messages, oldest, modifiedAt, reason] = JSON.parse(proof) as [number, number, number, EvidenceReason];
    if (messages < min_messages || isWanted({ type, value })) return [];
    return { type, value, reason, createdAt: created_at, modifiedAt, expiresAt: oldest + lifetime };
  });
}

async function* provenPages(basis: Basis): AsyncGenerator<FeedEntry[]> {
  const { lifetime, min_messages } = basis.settings.feeds;
  const candidates = db
    .selectFrom("evidence")
    .select("indicator_id")
    .where("received_at", ">", basis.now - lifetime)
    .groupBy("indicator_id")
    .having(db.fn.countAll(), ">=", min_messages)
    .orderBy("indicator_id")
    .limit(PAGE);
  for (let after: number | undefined = 0; after !== undefined; ) {
    const ids: number[] = (await basis.store.read(candidates.where("indicator_id", ">", after))).map(
      (row) => row.indicator_id,
    );
    yield provenEntries(basis, ids);
    after = ids[PAGE - 1];
  }
}

async function* blockedPages({ store, now }: Basis): AsyncGenerator<FeedEntry[]> {
  const blocks = db.selectFrom("blocks").selectAll().where("expires_at", ">", now).orderBy("id").limit(PAGE);
  for (let after: number | undefined = 0; after !== undefined; ) {
    const rows: BlockRow[] = await store.read(blocks.where("id", ">", after));
    yield rows.map(({ type, value, created_at, updated_at, expires_at }) => {
      return { type, value, reason: "block", createdAt: created_at, modifiedAt: updated_at, expiresAt: expires_at };
    });
    after = rows[PAGE - 1]?.id;
  }
}

/** Proven entries in the order in which they were first seen, and then the blocks. */
export async function feedEntries(basis: Basis): Promise<FeedEntry[]> {
  const entries = new Map<string, FeedEntry>();
  for (const pages of [provenPages(basis), blockedPages(basis)]) {
    for await (const page of pages) {
      for (const entry of page) {
        const proven = entries.get(entry.value);
        if (proven) entries.set(entry.value, merged(proven, entry));
        else if (!basis.policy.refusalOf(entry)) entries.set(entry.value, entry);
      }
    }
  }
  return [...entries.values()];
}

function merged(proven: FeedEntry, block: FeedEntry): FeedEntry {
  return {
    ...proven,
    createdAt: Math.min(proven.createdAt, block.createdAt),
    modifiedAt: Math.max(proven.modifiedAt, block.modifiedAt),
    expiresAt: Math.max(proven.expiresAt, block.expiresAt),
  };
}
