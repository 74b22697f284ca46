// The answers of the analytics endpoints. Reports are built from the same ones.
import { sql } from "kysely";
import { honeypotIds } from "../honeypots/ids.ts";
import type { Status } from "../honeypots/tables.ts";
import type { Span } from "../http/time.ts";
import { categories, severities, severityOf } from "../scoring/verdict.ts";
import { among, db } from "../store/sql.ts";
import { countBy, countByHoneypot, type Source } from "./counting.ts";
import { UNKNOWN_COUNTRY } from "./dimensions.ts";
import type { Filter } from "./filter.ts";
import { percentage, trend } from "./metrics.ts";
import { emptyTally, sumOf, type Tally, threatsIn, topThreatIn } from "./tally.ts";

export interface Scope {
  readonly span: Span;
  /** What trends are measured against. */
  readonly previous: Span;
  readonly filter: Filter;
}

export async function totals(source: Source, { span, previous, filter }: Scope) {
  const [now, before] = await countBy(source, "total", [span, previous], filter);
  return { now: sumOf(now?.values() ?? []), before: sumOf(before?.values() ?? []) };
}

export const groupings = ["type", "score", "severity"] as const;
export type Grouping = (typeof groupings)[number];

const bandOf = (score: number) => (score >= 90 ? "90-100" : `${score - (score % 10)}-${score - (score % 10) + 9}`);
const bands = Array.from({ length: 10 }, (_, index) => bandOf(index * 10));

/** Types share out the threats. Scores and severities share out all emails. */
export async function distribution(source: Source, { span, previous, filter }: Scope, grouping: Grouping) {
  const both = await countBy(source, grouping === "type" ? "total" : "score", [span, previous], filter);
  const [now = new Map<string, number>(), before] = both.map((tallies) => groupCounts(tallies, grouping));
  const total = [...now.values()].reduce((sum, count) => sum + count, 0);
  return [...now].map(([type, count]) => ({
    type,
    count,
    percentage: percentage(count, total),
    previous_count: before?.get(type) ?? 0,
    trend: trend(count, before?.get(type) ?? 0, Boolean(both[1]?.size)),
  }));
}

function groupCounts(tallies: ReadonlyMap<string, Tally>, grouping: Grouping): Map<string, number> {
  if (grouping === "type") return new Map(categories.map((type) => [type, sumOf(tallies.values())[type]]));
  const [names, nameOf] = grouping === "score" ? [bands, bandOf] : [severities, severityOf];
  const counts = new Map<string, number>(names.map((name) => [name, 0]));
  for (const [score, { emails }] of tallies) {
    const name = nameOf(Number(score));
    counts.set(name, (counts.get(name) ?? 0) + emails);
  }
  return counts;
}

let regionNames: Intl.DisplayNames | undefined;

export function countryName(code: string | null): string {
  if (code === null || code === UNKNOWN_COUNTRY) return "Unknown";
  regionNames ??= new Intl.DisplayNames("en", { type: "region" });
  // An admin's own GeoIP file may hold any text.
  return (/^[A-Z]{2}$/.test(code) && regionNames.of(code)) || code;
}

/** Every country that sent mail, the one with the most threats first. */
export async function countries(source: Source, { span, previous, filter }: Scope) {
  const [now = new Map<string, Tally>(), before] = await countBy(source, "country", [span, previous], filter);
  const total = threatsIn(sumOf(now.values()));
  const rows = [...now].map(([code, tally]) => {
    const threats = threatsIn(tally);
    const earlier = threatsIn(before?.get(code) ?? emptyTally());
    return {
      country: countryName(code),
      code,
      emails: tally.emails,
      threats,
      percentage: percentage(threats, total),
      previous_threats: earlier,
      top_threat: topThreatIn(tally),
      trend: trend(threats, earlier, Boolean(before?.size)),
    };
  });
  return rows.sort((a, b) => b.threats - a.threats || b.emails - a.emails || (a.code < b.code ? -1 : 1));
}

/** Every honeypot, and each deleted one that has emails in the span, the one with the most emails first. */
export async function honeypotFigures(source: Source, span: Span, filter: Filter) {
  const listed = db
    .selectFrom("honeypots")
    .select(sql<string>`json_group_array(json_array(id, email_address, status))`.as("rows"))
    .$if(filter.honeypots !== undefined, (query) => query.where("id", "in", among(filter.honeypots ?? [])));
  const counts = await countByHoneypot(source, span, filter);
  const [[found]] = await source.readTogether([listed]);
  const honeypots = JSON.parse(found?.rows ?? "[]") as [number, string, Status | "deleted"][];

  const none = emptyTally();
  function rowOf([id, email, status]: (typeof honeypots)[number]) {
    const tally = counts.get(id) ?? none;
    counts.delete(id);
    const threats = threatsIn(tally);
    return {
      id: honeypotIds.format(id),
      email,
      emails: tally.emails,
      threats,
      threat_rate: percentage(threats, tally.emails),
      top_threat: topThreatIn(tally),
      status,
    };
  }
  const rows = honeypots.map(rowOf);
  for (const id of counts.keys()) rows.push(rowOf([id, "", "deleted"]));
  return rows.sort((a, b) => b.emails - a.emails || b.threats - a.threats);
}
