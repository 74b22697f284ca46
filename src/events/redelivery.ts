import { audit } from "../access/audit.ts";
import { Failure, notFound } from "../config/failure.ts";
import type { Caller } from "../http/caller.ts";
import type { Reader } from "../store/connection.ts";
import { inSlices } from "../store/slices.ts";
import { db } from "../store/sql.ts";
import type { Store } from "../store/store.ts";
import type { Transaction } from "../store/writer.ts";
import { requeue } from "./deliveries.ts";
import { type Delivery, deliveryRows, presentDelivery } from "./delivery-shapes.ts";
import { deliveryIds } from "./ids.ts";
import { requireWebhook } from "./webhooks.ts";

function requireActive(reader: Reader, id: string): number {
  const webhook = requireWebhook(reader, id);
  if (webhook.status === "active") return webhook.id;
  throw new Failure("conflict", "This webhook is disabled. Enable it first.", { id });
}

export function redeliver(tx: Transaction, caller: Caller, webhookId: string, deliveryId: string): Delivery {
  const webhook = requireActive(tx, webhookId);
  const find = () => {
    const row = tx.get(deliveryRows.where("id", "=", deliveryIds.require(deliveryId)));
    if (row?.webhook_id !== webhook) throw notFound(deliveryIds.noun, deliveryId);
    return row;
  };
  requeue(tx, [find()]);
  audit(tx, caller, "webhook.redelivered", webhookId, { delivery_id: deliveryId });
  return presentDelivery(find());
}

/** Queues every delivery that was given up, and returns how many there were. */
export async function redeliverFailed(store: Store, caller: Caller, webhookId: string): Promise<number> {
  const failed = db
    .selectFrom("deliveries")
    .select(["id", "event_type"])
    .where("webhook_id", "=", requireActive(store, webhookId))
    .where("status", "=", "failed")
    .where("since", "<=", Date.now());
  let count = 0;
  await inSlices(store, (tx, size) => {
    const rows = tx.all(failed.limit(size));
    requeue(tx, rows);
    count += rows.length;
    if (rows.length < size) audit(tx, caller, "webhook.redelivered", webhookId, { count });
    return rows.length === size;
  });
  return count;
}
