// When the first or last mail of a campaign or an indicator goes, the new end is looked for among a few rows, since
// retention does this for nearly every email. Ids follow the time of arrival, but imported mail keeps its own date.
import type { Query, Reader } from "../store/connection.ts";
import { db, prepared } from "../store/sql.ts";

export type Order = "asc" | "desc";

/** The first `limit` rows, in some order, whose ids lie from `from` to `to`. */
export interface Stretch {
  readonly from: number;
  readonly to: number;
  readonly limit: number;
}

/** The mail that is left of a campaign or an indicator. */
export interface Remainder {
  readonly count: number;
  /** The column of `emails` whose ids a stretch is given in. */
  readonly ids: "id" | "message_id";
  times(order: Order, stretch: Stretch): Query<{ received_at: number }>;
}

/** A set this small is read whole. */
const SMALL = 32;
/** More than one, since the queue may swap neighbours. */
const NEAREST = 4;
const AMONG_IMPORTS = 200;

export const inBothOrders = <T>(make: (order: Order) => T) => ({ asc: make("asc"), desc: make("desc") });

const importAt = inBothOrders((order) =>
  prepared<object>()(() =>
    db.selectFrom("emails").select(["id", "message_id"]).where("imported", "=", 1).orderBy("id", order).limit(1),
  ),
);

/** The earliest time for "asc", and the latest for "desc". */
export function findEnd(reader: Reader, order: Order, { count, ids, times }: Remainder): number | undefined {
  const queries = [times(order, { from: 0, to: Number.MAX_SAFE_INTEGER, limit: count <= SMALL ? count : NEAREST })];
  const [first, last] = count <= SMALL ? [] : [reader.get(importAt.asc({})), reader.get(importAt.desc({}))];
  if (first && last) {
    const imports = { from: first[ids], to: last[ids], limit: AMONG_IMPORTS };
    queries.push(times("asc", imports), times("desc", imports));
  }
  const found = queries.flatMap((query) => reader.all(query).map((row) => row.received_at));
  return found.length > 0 ? (order === "asc" ? Math.min : Math.max)(...found) : undefined;
}
