// Keeps the outbox from growing for ever. Every query here finds its rows by an index, however long the backlog.
import { sql } from "kysely";
import type { Settings } from "../config/settings.ts";
import { inSlices } from "../store/slices.ts";
import { among, db } from "../store/sql.ts";
import type { Store } from "../store/store.ts";
import type { Transaction } from "../store/writer.ts";
import { isDown } from "./pace.ts";
import type { DeliveryStatus } from "./tables.ts";

const deliveries = db.selectFrom("deliveries").select("id");
const olderThan = (webhook: number, status: DeliveryStatus, time: number) =>
  deliveries.where("webhook_id", "=", webhook).where("status", "=", status).where("since", "<", time);

/** Removes the events of rows that have just been deleted, unless others refer to them. Returns the number of rows. */
function dropUnusedEvents(tx: Transaction, gone: readonly { event_id: number }[]): number {
  tx.run(
    db
      .deleteFrom("events")
      .where("id", "in", among(gone.map((row) => row.event_id)))
      .where(sql<boolean>`not exists (select 1 from deliveries where event_id = events.id)`)
      .where(sql<boolean>`not exists (select 1 from syslog_queue where event_id = events.id)`),
  );
  return gone.length;
}

/** Takes up to `size` events off the syslog queue, as far as the event `last`. */
export function dequeueSyslog(tx: Transaction, last: number, size: number): number {
  const some = db.selectFrom("syslog_queue").select("event_id").where("event_id", "<=", last).limit(size);
  return dropUnusedEvents(
    tx,
    tx.all(db.deleteFrom("syslog_queue").where("event_id", "in", some).returning("event_id")),
  );
}

/** Drops what the syslog server has not taken in time, and returns how many events that was. */
export async function expireSyslog(store: Store, settings: Settings, stopped: () => boolean, now = Date.now()) {
  const oldest = db
    .selectFrom("syslog_queue")
    .innerJoin("events", "events.id", "event_id")
    .select(["id", "created_at"])
    .orderBy("event_id");
  const isOverdue = (row: { created_at: number }) => row.created_at < now - settings.webhooks.retry_for;
  let count = 0;
  if (!store.all(oldest.limit(1)).some(isOverdue)) return count;
  await inSlices(store, (tx, size) => {
    const dropped = dequeueSyslog(tx, tx.all(oldest.limit(size)).findLast(isOverdue)?.id ?? 0, size);
    count += dropped;
    return dropped === size && !stopped();
  });
  return count;
}

/** Gives up on what has waited too long, and removes old deliveries and those of deleted webhooks. */
export async function tidyOutbox(store: Store, settings: Settings, stopped: () => boolean, now = Date.now()) {
  const { retry_for, keep_deliveries } = settings.webhooks;
  type Rows = typeof deliveries;
  const forAll = async (rows: Rows, change: (tx: Transaction, some: Rows) => number) => {
    // Most rounds find nothing, and then take no lock.
    if (stopped() || !store.get(rows.limit(1))) return;
    await inSlices(store, (tx, size) => change(tx, rows.limit(size)) === size && !stopped());
  };
  const remove = (tx: Transaction, some: Rows) =>
    dropUnusedEvents(tx, tx.all(db.deleteFrom("deliveries").where("id", "in", some).returning("event_id")));

  const webhooks = new Map(store.all(db.selectFrom("webhooks").selectAll()).map((row) => [row.id, row]));
  for (const id of webhooksInLog(store)) {
    const webhook = webhooks.get(id);
    if (!webhook) {
      await forAll(deliveries.where("webhook_id", "=", id), remove);
      continue;
    }
    // An endpoint that works still gets what has waited because Sundew itself was off.
    if (webhook.status === "disabled" || isDown(webhook)) {
      const reason = webhook.status === "disabled" ? "The webhook was disabled." : webhook.last_error;
      const values = {
        status: "failed",
        since: now,
        updated_at: now,
        error: sql<string>`coalesce(error, ${reason})`,
      } as const;
      await forAll(olderThan(id, "pending", now - retry_for), (tx, some) =>
        tx.run(db.updateTable("deliveries").set(values).where("id", "in", some)),
      );
    }
    await forAll(olderThan(id, "delivered", now - keep_deliveries), remove);
    await forAll(olderThan(id, "failed", now - keep_deliveries), remove);
    if (stopped()) return;
  }
}

/** DISTINCT would read the whole index. */
function webhooksInLog(store: Store): number[] {
  const after = (id: number) =>
    store.get(
      db.selectFrom("deliveries").select("webhook_id").where("webhook_id", ">", id).orderBy("webhook_id").limit(1),
    );
  const ids: number[] = [];
  for (let row = after(0); row; row = after(row.webhook_id)) ids.push(row.webhook_id);
  return ids;
}
