// Removes what has expired. Nothing depends on it but the size of the database: every query checks the time itself.
import { sql } from "kysely";
import type { Settings } from "../config/settings.ts";
import { inSlices } from "../store/slices.ts";
import { db } from "../store/sql.ts";
import type { Store } from "../store/store.ts";
import { HARVEST_QUIET_MS } from "./patterns/harvest.ts";

export async function prune(store: Store, settings: Settings, signal: AbortSignal, now = Date.now()): Promise<void> {
  // Evidence has no index by time, so each slice looks through the next stretch of the table.
  let after = [0, 0];
  await inSlices(store, (tx, size) => {
    const place = sql`(indicator_id, message_id)`;
    const beyond = sql<boolean>`${place} > (${sql.join(after)})`;
    const end = tx.get(
      db
        .selectFrom("evidence")
        .select(["indicator_id", "message_id"])
        .where(beyond)
        .orderBy("indicator_id")
        .orderBy("message_id")
        .limit(1)
        .offset(size),
    );
    after = end ? [end.indicator_id, end.message_id] : [Number.MAX_SAFE_INTEGER, 0];
    const within = sql<boolean>`${place} <= (${sql.join(after)})`;
    tx.run(
      db
        .deleteFrom("evidence")
        .where(beyond)
        .where(within)
        .where("received_at", "<=", now - settings.feeds.lifetime),
    );
    return end !== undefined && !signal.aborted;
  });
  await inSlices(store, (tx, size) => {
    const blocks = db.selectFrom("blocks").select("id").where("expires_at", "<=", now).limit(size);
    const harvests = db
      .selectFrom("harvests")
      .select("source")
      .where("last_seen", "<=", now - HARVEST_QUIET_MS)
      .limit(size);
    const removed = [
      tx.run(db.deleteFrom("blocks").where("id", "in", blocks)),
      tx.run(db.deleteFrom("harvests").where("source", "in", harvests)),
    ];
    return removed.includes(size) && !signal.aborted;
  });
}
