import { type RawBuilder, sql } from "kysely";
import { notFound } from "../../config/failure.ts";
import * as column from "../../http/list/columns.ts";
import { defineList, listPage } from "../../http/list/list.ts";
import { parseFilter } from "../../http/list/operators.ts";
import { pageOf } from "../../http/list/page.ts";
import { readListRequest } from "../../http/list/request.ts";
import { THREAT } from "../../scoring/verdict.ts";
import type { Reader } from "../../store/connection.ts";
import { among, db } from "../../store/sql.ts";
import type { Store } from "../../store/store.ts";
import { indicatorIds } from "../ids.ts";
import { seenColumns } from "../shapes.ts";
import { type IndicatorRow, indicatorTypes } from "../tables.ts";
import { Indicator, presentIndicator } from "./shapes.ts";
import { sightingsOf } from "./sightings.ts";
import { keyOf, readValue, type Value } from "./values.ts";

export function requireIndicator(reader: Reader, id: string): IndicatorRow {
  const row = reader.get(db.selectFrom("indicators").selectAll().where("id", "=", indicatorIds.require(id)));
  if (!row) throw notFound(indicatorIds.noun, id);
  return row;
}

const anyText = column.text("value");
const valueColumn: column.Column = {
  ...anyText,
  takes: "an IP address, a sender's address, a domain, a URL or a SHA-256, in any spelling and defanged or not",
  where(filter) {
    if (filter.operator !== "eq" && filter.operator !== "in") return anyText.where(filter);
    const typed = filter.operator === "eq" ? [filter.operand] : filter.operand.split(",");
    const values = typed.flatMap((each) => readValue(each)?.value ?? []);
    return sql`key in ${among(values.map(keyOf))} and +value in ${among(values)}`;
  },
};

export const indicatorList = defineList({
  table: "indicators",
  shape: Indicator,
  columns: {
    ...seenColumns("indicators", indicatorIds),
    type: column.choice("type", indicatorTypes),
    value: valueColumn,
    message_count: column.number("message_count"),
    threat_count: column.number("threat_count"),
  },
  rows: db.selectFrom("indicators").selectAll(),
  present: presentIndicator,
});

export const withIndicator = (key: number): column.Condition => sql`emails.message_id in ${sightingsOf(key)}`;

/** Counts from the emails what has no row. */
async function minorIndicator(store: Store, { type, value }: Value): Promise<Indicator | undefined> {
  const of = (expression: string) => sql<number>`${sql.raw(expression)}`;
  const [row] = await store.read(
    db
      .selectFrom("emails")
      .where(withIndicator(keyOf(value)))
      .select([
        of("min(received_at)").as("first_seen"),
        of("max(received_at)").as("last_seen"),
        of("count(*)").as("email_count"),
        of("count(distinct message_id)").as("message_count"),
        of(`count(distinct message_id) filter (where threat_score >= ${THREAT})`).as("threat_count"),
        of("min(created_at)").as("created_at"),
        of("max(updated_at)").as("updated_at"),
      ]),
  );
  return row?.email_count ? presentIndicator({ id: null, type, value, ...row }) : undefined;
}

/** The indexes begin with the type, and SQLite won't merge the five runs by itself. */
const leadingOfEachType = (order: string, direction: RawBuilder<unknown>, count: number): column.Condition =>
  sql`id in (${sql.join(
    indicatorTypes.map(
      (type) => sql`select id from (select id from indicators where type = ${type}
        order by ${sql.ref(order)} ${direction}, id ${direction} limit ${count})`,
    ),
    sql` union all `,
  )})`;

/** A page of all types by time or by count, from the indexes alone. Undefined for any other query. */
async function indexedPage(store: Store, query: URLSearchParams) {
  const { page, limit, conditions } = readListRequest(query, indicatorList.columns, Object.keys(Indicator.properties));
  const [, order, direction] = /^(last_seen|message_count)(?::(asc|desc))?$/.exec(query.getAll("sort").join()) ?? [];
  if (!order || conditions.length > 0) return undefined;
  const descending = (direction ?? query.get("sort_direction"))?.toLowerCase() === "desc";
  const leading = leadingOfEachType(order, descending ? sql`desc` : sql`asc`, page * limit);
  const [{ data }, [all]] = await Promise.all([
    listPage(store, indicatorList, query, leading),
    store.read(db.selectFrom("indicators").select(db.fn.countAll<number>().as("total"))),
  ]);
  return pageOf(data, page, limit, all?.total ?? 0);
}

/** The list, in which a look-up of one value also finds the indicators that have no row. */
export async function indicatorPage(store: Store, query: URLSearchParams) {
  const page = (await indexedPage(store, query)) ?? (await listPage(store, indicatorList, query));
  const [typed, ...others] = query.getAll("value").map(parseFilter);
  const wanted = typed?.operator === "eq" && others.length === 0 ? readValue(typed.operand) : null;
  const narrowed = [...query].some(([name, text]) =>
    name === "type" ? text !== wanted?.type : name !== "value" && Object.hasOwn(indicatorList.columns, name),
  );
  const minor = wanted && !narrowed && page.pagination.total === 0 ? await minorIndicator(store, wanted) : undefined;
  if (!minor) return page;
  const fields = query.getAll("fields").flatMap((each) => each.split(",").map((field) => field.trim()));
  const item = Object.fromEntries(
    Object.entries(minor).filter(([name]) => !fields.some(Boolean) || fields.includes(name)),
  );
  return pageOf(page.pagination.page === 1 ? [item] : [], page.pagination.page, page.pagination.limit, 1);
}
