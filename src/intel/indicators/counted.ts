// The indicators of a set of emails, such as a campaign's or a period's.
import { type SelectQueryBuilder, sql } from "kysely";
import { db } from "../../store/sql.ts";
import type { Tables } from "../../store/tables.ts";
import { indicatorIds } from "../ids.ts";
import type { IndicatorType } from "../tables.ts";
import type { CountedIndicator } from "./shapes.ts";

export type Emails = SelectQueryBuilder<Tables, "emails", object>;

export interface CountedRow {
  readonly id: number;
  readonly type: IndicatorType;
  readonly value: string;
  readonly email_count: number;
  readonly created_at: number;
  /** Some of the emails can be held against it. */
  readonly suspect: number;
}

/** The `limit` most frequent of each type, the most frequent first. */
export function countedIndicators(emails: Emails, limit: number) {
  const listed = (list: string, suspect: number) => sql`
    select item.value as id, ${sql.lit(suspect)} as suspect from lists, json_each(${sql.ref(list)}) as item`;
  return sql<CountedRow>`
    with lists as materialized (
      select suspects, bystanders from ${emails.select("message_id")} as chosen cross join message_indicators using (message_id)
    ), counts as (
      select id, count(*) as emails, max(suspect) as suspect
      from (${listed("suspects", 1)} union all ${listed("bystanders", 0)}) group by id
    ), places as (
      select id, emails, suspect, row_number() over (partition by type order by emails desc, id) as place
      from counts cross join indicators using (id)
    )
    select id, type, value, created_at, emails as email_count, suspect from places cross join indicators using (id)
    where place <= ${limit} order by emails desc, id`.compile(db);
}

export function presentCounted({ id, type, value, email_count }: CountedRow): CountedIndicator {
  return { id: indicatorIds.format(id), type, value, email_count };
}
