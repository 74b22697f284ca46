// The leading campaigns, leaks and indicators of a period, for reports. Nothing here is masked: see honeypots/masking.ts.
import { type SqlBool, sql } from "kysely";
import type { Span } from "../http/time.ts";
import { THREAT } from "../scoring/verdict.ts";
import type { Readers } from "../store/readers.ts";
import { among, db } from "../store/sql.ts";
import { type Campaign, presentCampaign } from "./campaigns/shapes.ts";
import { countedIndicators, presentCounted } from "./indicators/counted.ts";
import type { CountedIndicator } from "./indicators/shapes.ts";
import { hostOfUrl } from "./indicators/values.ts";
import { type Leak, leakRows, presentLeak } from "./leaks/shapes.ts";
import { standingOf } from "./reputation.ts";

export interface Scope {
  readonly span: Span;
  /** Row ids. Absent for all honeypots. */
  readonly honeypots?: readonly number[] | undefined;
  /** A further condition on the table `emails`, for campaigns and indicators. */
  readonly where?: Condition | undefined;
  readonly limit?: number;
}

type Condition = ReturnType<typeof sql<SqlBool>>;

/** The counts of a `Campaign` are for all time; these are for the scope. */
export type TopCampaign = Campaign & { readonly period_emails: number; readonly period_honeypots: number };

const DEFAULT_LIMIT = 10;
/** Indicators are counted over at most this many of the period's threats, the newest. */
export const INDICATOR_SAMPLE = 100_000;

function emailsIn({ span, honeypots, where }: Scope) {
  return db
    .selectFrom("emails")
    .where("received_at", ">=", span.start)
    .where("received_at", "<", span.end)
    .where(honeypots ? sql<SqlBool>`honeypot_id in ${among(honeypots)}` : sql<SqlBool>`1`)
    .where(sql<SqlBool>`(${where ?? sql`1`})`);
}

/** Those with the most emails in the scope. */
export async function topCampaigns(store: Readers, scope: Scope): Promise<TopCampaign[]> {
  const counts = emailsIn(scope)
    .where(sql<SqlBool>`+campaign_id is not null`)
    .select(["campaign_id", db.fn.countAll<number>().as("period_emails")])
    .select(sql<number>`count(distinct honeypot_id)`.as("period_honeypots"))
    .groupBy(sql`+campaign_id`)
    .orderBy("period_emails", "desc")
    .orderBy("campaign_id")
    .limit(scope.limit ?? DEFAULT_LIMIT);
  const rows = await store.read(
    db
      .selectFrom(counts.as("counts"))
      .innerJoin("campaigns", "id", "campaign_id")
      .selectAll()
      .orderBy("period_emails", "desc")
      .orderBy("id"),
  );
  return rows.map((row) => ({
    ...presentCampaign(row),
    period_emails: row.period_emails,
    period_honeypots: row.period_honeypots,
  }));
}

/** The leaks that began before the period's end and had mail after its start, the newest first. */
export async function activeLeaks(
  store: Readers,
  { span, honeypots, limit }: Scope,
): Promise<{ leaks: Leak[]; total: number }> {
  const active = sql<SqlBool>`leaks.status <> 'dismissed' and leaks.first_seen < ${span.end} and leaks.last_seen >= ${span.start}
    and ${honeypots ? sql`honeypot_id in ${among(honeypots)}` : sql`1`}`;
  const [rows, [count]] = await store.readTogether([
    leakRows
      .where(active)
      .orderBy("leaks.first_seen", "desc")
      .limit(limit ?? DEFAULT_LIMIT),
    db.selectFrom("leaks").where(active).select(db.fn.countAll<number>().as("total")),
  ]);
  return { leaks: rows.map(presentLeak), total: count?.total ?? 0 };
}

/** The most frequent of each type in the scope's threats, without the well-known sites that threats like to link to. */
export async function topIndicators(store: Readers, scope: Scope): Promise<CountedIndicator[]> {
  const limit = scope.limit ?? DEFAULT_LIMIT;
  const threats = emailsIn(scope)
    .where(sql<SqlBool>`+threat_score >= ${THREAT}`)
    .orderBy("received_at", "desc")
    .limit(INDICATOR_SAMPLE);
  const places = new Map<string, number>();
  return (await store.read(countedIndicators(threats, limit + 100)))
    .filter(
      ({ type, value }) =>
        !["domain", "url"].includes(type) || standingOf(type === "url" ? hostOfUrl(value) : value) !== "known",
    )
    .filter(({ type }) => (places.set(type, (places.get(type) ?? 0) + 1).get(type) ?? 0) <= limit)
    .map(presentCounted);
}
