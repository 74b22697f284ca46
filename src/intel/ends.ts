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
const FEW = 4;
const MANY = 200;
/** Under a backlog, the queue records mail out of order by up to about this much. */
const REORDERED_MS = 10 * 60_000;

export const inBothOrders = <T>(make: (order: Order) => T) => ({ asc: make("asc"), desc: make("desc") });

const importAt = inBothOrders((order) =>
  prepared<object>()(() =>
    db.selectFrom("emails").select(["id", "message_id"]).where("imported", "=", 1).orderBy("id", order).limit(1),
  ),
);

/** The earliest time for "asc", and the latest for "desc". */
export function findEnd(reader: Reader, order: Order, { count, ids, times }: Remainder): number | undefined {
  const read = (direction: Order, stretch: Stretch) =>
    reader.all(times(direction, stretch)).map((row) => row.received_at);
  function amongCaptured(from: number, to = Number.MAX_SAFE_INTEGER): number[] {
    const few = read(order, { from, to, limit: FEW });
    const enough = few.length < FEW || Math.max(...few) - Math.min(...few) > REORDERED_MS;
    return enough ? few : read(order, { from, to, limit: MANY });
  }
  function candidates(): number[] {
    if (count <= SMALL) return read(order, { from: 0, to: Number.MAX_SAFE_INTEGER, limit: count });
    const [first, last] = [reader.get(importAt.asc({})), reader.get(importAt.desc({}))];
    if (!first || !last) return amongCaptured(0);
    const imports = { from: first[ids], to: last[ids], limit: MANY };
    return [
      amongCaptured(0, imports.from - 1),
      read("asc", imports),
      read("desc", imports),
      amongCaptured(imports.to + 1),
    ].flat();
  }
  const found = candidates();
  return found.length > 0 ? (order === "asc" ? Math.min : Math.max)(...found) : undefined;
}
