// Which emails an export or a report is about.
import { type RawBuilder, type SqlBool, sql } from "kysely";
import Type, { type Static } from "typebox";
import { invalid } from "../config/failure.ts";
import { normaliseAddress } from "../honeypots/address.ts";
import { honeypotIds } from "../honeypots/ids.ts";
import { MAX_BULK, oneOf, partial } from "../http/shapes.ts";
import type { Span } from "../http/time.ts";
import { type ThreatType, threatTypes } from "../scoring/verdict.ts";
import type { Reader } from "../store/connection.ts";
import { among, db, prepared } from "../store/sql.ts";

const score = Type.Integer({ minimum: 0, maximum: 100 });

export const Filters = partial(
  {
    honeypots: Type.Array(Type.String({ maxLength: 320 }), {
      maxItems: MAX_BULK,
      description: "Ids or addresses. An empty list, or `all`, stands for every honeypot.",
      example: ["billing@honey.example"],
    }),
    threat_score: partial({ min: score, max: score }, { description: "Both ends count.", example: { min: 75 } }),
    threat_type: oneOf(threatTypes),
  },
  { title: "Filters" },
);
export type Filters = Static<typeof Filters>;

/** Filters with their honeypots looked up. What selects every email is left out. */
export interface Filter {
  readonly honeypots?: readonly number[];
  readonly minScore?: number;
  readonly maxScore?: number;
  readonly threatType?: ThreatType;
}

export function resolveFilters(reader: Reader, { honeypots = [], threat_score, threat_type }: Filters = {}): Filter {
  const { min = 0, max = 100 } = threat_score ?? {};
  if (min > max) throw invalid("filters.threat_score.min", min, `must not be above max, which is ${max}.`);
  const ids = honeypots.includes("all") ? [] : honeypots.map((name, index) => findHoneypot(reader, name, index));
  return {
    ...(ids.length > 0 && { honeypots: [...new Set(ids)] }),
    ...(min > 0 && { minScore: min }),
    ...(max < 100 && { maxScore: max }),
    ...(threat_type && { threatType: threat_type }),
  };
}

const byAddress = prepared<{ local: string; domain: string }>()(($) =>
  db.selectFrom("honeypots").select("id").where("domain", "=", $.domain).where("local_part", "=", $.local),
);

const byId = prepared<{ id: number }>()(($) =>
  db
    .selectFrom("honeypots")
    .select("id")
    .where("id", "=", $.id)
    .unionAll(db.selectFrom("emails").select("honeypot_id as id").where("honeypot_id", "=", $.id)),
);

/** By its id, a deleted honeypot is found for as long as it has emails. */
export function lookUpHoneypot(reader: Reader, name: string): number | undefined {
  const id = honeypotIds.parse(name);
  if (id !== null) return reader.get(byId({ id }))?.id;
  const address = normaliseAddress(name);
  return address ? reader.get(byAddress(address))?.id : undefined;
}

function findHoneypot(reader: Reader, name: string, index: number): number {
  const id = lookUpHoneypot(reader, name);
  if (id === undefined) throw invalid(`filters.honeypots[${index}]`, name, "must be the id or address of a honeypot.");
  return id;
}

/** The unary plus keeps SQLite on the index of time, which is the one that bounds the work. */
export function passing(filter: Filter): RawBuilder<SqlBool> {
  const conditions = [
    sql`1`,
    filter.honeypots && sql`+honeypot_id in ${among(filter.honeypots)}`,
    filter.minScore !== undefined && sql`+threat_score >= ${filter.minScore}`,
    filter.maxScore !== undefined && sql`+threat_score <= ${filter.maxScore}`,
    filter.threatType && sql`+threat_type = ${filter.threatType}`,
  ];
  return sql`${sql.join(conditions.filter(Boolean), sql` and `)}`;
}

export function matching(span: Span, filter: Filter): RawBuilder<SqlBool> {
  return sql`received_at >= ${span.start} and received_at < ${span.end} and ${passing(filter)}`;
}

/** What follows `from`. One honeypot's mail has an index of its own. */
export function emailsIn(span: Span, filter: Filter): RawBuilder<unknown> {
  const [only, ...others] = filter.honeypots ?? [];
  if (only === undefined || others.length > 0) {
    return sql`emails where ${matching(span, filter)}`;
  }
  return sql`emails indexed by emails_honeypot where honeypot_id = ${only} and ${matching(span, filter)}`;
}

export const selectsAll = (filter: Filter) => Object.keys(filter).length === 0;
