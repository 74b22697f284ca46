// The one engine behind every list: paging, filters, sorting and field selection.
import { type Compilable, type Expression, sql } from "kysely";
import Type, { type Static, type TObject } from "typebox";
import { db } from "../../store/sql.ts";
import type { Store } from "../../store/store.ts";
import type { Call, Operation, Route } from "../route.ts";
import { closed, oneOf, partial } from "../shapes.ts";
import type { Column, Condition } from "./columns.ts";
import { operators } from "./operators.ts";
import { DEFAULT_LIMIT, MAX_LIMIT, type Page, pageOf } from "./page.ts";
import { readListRequest, sortableIn } from "./request.ts";

export interface List<Shape extends TObject, Row> {
  /** Its rows are found first and read afterwards, so it needs an `id` column. */
  readonly table: string;
  readonly shape: Shape;
  /** By their names in the API. They refer to `table` only. Every list has id, created_at and updated_at. */
  readonly columns: Readonly<Record<"id" | "created_at" | "updated_at", Column>> & Readonly<Record<string, Column>>;
  /** Selects from `table`, with any joins. */
  readonly rows: Rows<Row>;
  present(row: Row): Static<Shape>;
}

interface Rows<Row> extends Compilable<Row> {
  where(condition: Condition): Rows<Row>;
  orderBy(order: Expression<unknown>): Rows<Row>;
}

const NEAR_END = 1000;

export function defineList<Shape extends TObject, Row>(list: List<Shape, Row>): List<Shape, Row> {
  return list;
}

/** `scope` is a condition that the caller can't lift, such as "this user's". */
export async function listPage<Shape extends TObject, Row>(
  store: Store,
  list: List<Shape, Row>,
  query: URLSearchParams,
  scope?: Condition,
): Promise<Page<Partial<Static<Shape>>>> {
  const request = readListRequest(query, list.columns, Object.keys(list.shape.properties));
  const { page, limit, fields } = request;
  const conditions = [...(scope ? [scope] : []), ...request.conditions].map((each) => sql`(${each})`);
  const table = sql.table(list.table);
  const where = conditions.length > 0 ? sql`where ${sql.join(conditions, sql` and `)}` : sql``;
  const order = sql.join(request.order);
  const id = sql.ref(`${list.table}.id`);
  const offset = (page - 1) * limit;
  const rowsFrom = (source: Expression<unknown>, by: Expression<unknown>) => {
    const ids = sql`select ${id} from ${source} ${where} order by ${by} limit ${limit} offset ${offset}`;
    return store.read(list.rows.where(sql`${id} in (${ids})`).orderBy(order));
  };

  // SQLite walks the rows in the order asked for until the page is full, which takes long when all matches lie at the
  // far end. So only the near end is tried that way; after that, the + makes it start from the filter's own index.
  const nearEnd = sql`(select * from ${table} order by ${order} limit ${NEAR_END}) as ${table}`;
  let rows = await rowsFrom(request.clustered ? nearEnd : table, order);
  if (request.clustered && rows.length < limit) rows = await rowsFrom(table, sql`+${order}`);

  // A page that is not full is the last, which saves a second scan for a rare pattern.
  const isLast = rows.length < limit && (rows.length > 0 || page === 1);
  const counting = sql<{ total: number }>`select count(*) as total from ${table} ${where}`.compile(db);
  const total = isLast ? offset + rows.length : ((await store.read(counting))[0]?.total ?? 0);
  const items = rows.map((row) => list.present(row));
  return pageOf(fields ? items.map((item) => pick(item, fields)) : items, page, limit, total);
}

function pick<Item extends object>(item: Item, fields: readonly string[]): Partial<Item> {
  return Object.fromEntries(fields.map((field) => [field, item[field as keyof Item]])) as Partial<Item>;
}

export function listRoute<Path extends string, Shape extends TObject, Row>(
  declaration: Omit<Operation<Path>, "method"> & {
    readonly store: Store;
    readonly list: List<Shape, Row>;
    /** Narrows the list for this call. It may throw, as for a parent that does not exist. */
    scope?(call: Call<Path>): Condition | undefined;
  },
): Route {
  const { store, list, scope, ...operation } = declaration;
  const title = "title" in list.shape ? { title: `Listed${list.shape.title}` } : {};
  return {
    ...operation,
    method: "get",
    query: parametersOf(list.columns),
    returns: { kind: "list", status: 200, schema: partial(list.shape.properties, title) },
    async run(call) {
      return { kind: "json", ...(await listPage(store, list, call.query, scope?.(call as Call<Path>))) };
    },
  };
}

function parametersOf(columns: Readonly<Record<string, Column>>): TObject {
  const prefixes = operators.map((each) => `\`${each}:\``).join(" ");
  const filters = Object.entries(columns).map(([name, { takes }]) => [
    name,
    Type.Optional(Type.String({ description: `Filter: ${takes}.` })),
  ]);
  return closed({
    page: Type.Optional(Type.Integer({ minimum: 1, default: 1, description: "The page, from 1." })),
    limit: Type.Optional(
      Type.Integer({ minimum: 1, maximum: MAX_LIMIT, default: DEFAULT_LIMIT, description: "Items on a page." }),
    ),
    sort: Type.Optional(
      Type.String({
        default: "id:asc",
        description: `\`field\` or \`field:desc\`, separated by commas. Fields: ${sortableIn(columns).join(", ")}.`,
      }),
    ),
    sort_direction: Type.Optional(oneOf(["asc", "desc"], { description: "For sort fields that name no direction." })),
    fields: Type.Optional(
      Type.String({
        description: `The fields to return, separated by commas. A filter below may start with one of ${prefixes}.`,
      }),
    ),
    ...Object.fromEntries(filters),
  });
}
