// One slice of each retention rule. Mail goes in the order in which it was stored, and a rule stops at the first
// message that is too young. So imported mail ages from its import, and a date from a clock that was behind costs nothing.
import { sql } from "kysely";
import type { Ledger } from "../../pipeline/ledger.ts";
import { getMeta, setMeta } from "../../store/meta.ts";
import { among, db } from "../../store/sql.ts";
import type { Transaction } from "../../store/writer.ts";

/** The highest id of a message whose raw bytes retention has removed. A higher one without them is damaged. */
export const RAW_REMOVED = "raw_removed_through";

/** To free a message, SQLite reads all its pages. */
const BYTES_AT_ONCE = 4 * 2 ** 20;

interface Candidate {
  readonly id: number;
  readonly at: number;
  readonly bytes: number;
}

export interface Slice {
  readonly size: number;
  /** Only what was stored before this goes. */
  readonly before: number;
  /** And only until about this many bytes have. */
  readonly bytes?: number;
}

function leading(candidates: readonly Candidate[], { before, bytes = BYTES_AT_ONCE }: Slice): number[] {
  const ids: number[] = [];
  let left = Math.min(bytes, BYTES_AT_ONCE);
  for (const each of candidates) {
    if (each.at >= before || left <= 0) break;
    ids.push(each.id);
    left -= each.bytes;
  }
  return ids;
}

/** Rows that a clock which was ahead has dated in the future are passed over, or they would stop a rule until then. */
const horizonOf = (slice: Slice) => Math.max(Date.now(), slice.before);

/** Returns how many emails went. Queued mail has none yet, so it is out of reach. */
export function expireEmails(tx: Transaction, ledger: Ledger, slice: Slice): number {
  const oldest = db
    .selectFrom("emails")
    .select(["id", "created_at as at", "size as bytes"])
    .where(sql`+created_at`, "<=", horizonOf(slice))
    .orderBy("id")
    .limit(slice.size);
  const ids = leading(tx.all(oldest), slice);
  return ids.length === 0 ? 0 : ledger.remove(tx, ids, "retention");
}

/** Returns how many raw messages went. */
export function expireRaw(tx: Transaction, slice: Slice): number {
  const oldest = sql<Candidate>`
    select id, stored_at as at, length(brotli) as bytes from raw_messages cross join messages on id = message_id
    where stored_at <= ${horizonOf(slice)} and not exists (select 1 from queue where queue.message_id = id)
    order by raw_messages.message_id limit ${slice.size}`;
  const ids = leading(tx.all(oldest.compile(db)), slice);
  if (ids.length === 0) return 0;
  setMeta(tx, RAW_REMOVED, Math.max(Number(getMeta(tx, RAW_REMOVED) ?? 0), ...ids));
  return tx.run(db.deleteFrom("raw_messages").where("message_id", "in", among(ids)));
}
