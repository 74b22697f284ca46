// The state of deliveries in the database.
import { sql } from "kysely";
import { audit } from "../access/audit.ts";
import { systemCaller } from "../access/permissions.ts";
import type { Reader } from "../store/connection.ts";
import { among, db, prepared } from "../store/sql.ts";
import type { Transaction } from "../store/writer.ts";
import type { Attempt } from "./attempt.ts";
import { webhookIds } from "./ids.ts";
import { signalAfterCommit } from "./outbox.ts";
import { type DeliveryRow, rankOf, type WebhookRow } from "./tables.ts";

/** The status is a literal, since the planner would not choose the partial index for a parameter. */
export const isPending = sql<boolean>`deliveries.status = 'pending'`;

export const pendingOf = (webhook: number) =>
  db.selectFrom("deliveries").where("webhook_id", "=", webhook).where(isPending);

const withEvent = prepared<{ id: number }>()(($) =>
  db
    .selectFrom("deliveries")
    .innerJoin("events", "events.id", "event_id")
    .selectAll("events")
    .select(["attempts", "since", "due_at"])
    .where("deliveries.id", "=", $.id)
    .where(isPending),
);

/** The event of a delivery that is still pending, with the delivery's own progress. */
export function findPendingEvent(reader: Reader, deliveryId: number) {
  return reader.get(withEvent({ id: deliveryId }));
}

/** What an attempt makes of a delivery. */
export type Fate = Pick<DeliveryRow, "status" | "due_at" | "folded">;

export const delivered: Fate = { status: "delivered", due_at: 0, folded: 0 };

type Logged = Pick<DeliveryRow, "id" | "updated_at" | "attempted_at" | "duration_ms" | "response_status">;
const update = prepared<Fate & Logged & Pick<DeliveryRow, "response_body" | "error">>()(($) =>
  db
    .updateTable("deliveries")
    .set({
      status: $.status,
      due_at: $.due_at,
      folded: $.folded,
      since: sql`iif(status = ${$.status}, since, ${$.updated_at})`,
      attempts: sql`attempts + 1`,
      updated_at: $.updated_at,
      attempted_at: $.attempted_at,
      duration_ms: $.duration_ms,
      response_status: $.response_status,
      response_body: $.response_body,
      error: $.error,
    })
    .where("id", "=", $.id),
);

export function logAttempt(tx: Transaction, id: number, attempt: Attempt, fate: Fate): void {
  const { at, durationMs, status, body, error } = attempt;
  const outcome = { duration_ms: durationMs, response_status: status, response_body: body, error };
  tx.run(update({ id, updated_at: Date.now(), attempted_at: at, ...outcome, ...fate }));
}

/** Notes on the webhook how its latest requests went. `webhook` is the row that they were made with. */
export function noteHealth(tx: Transaction, webhook: WebhookRow, attempts: readonly Attempt[], failures: number): void {
  const success = attempts.findLast(({ error }) => error === null);
  const failure = attempts.findLast(({ error }) => error !== null);
  const unchanged = db.updateTable("webhooks").where("id", "=", webhook.id).where("url", "=", webhook.url);
  const last_error = failures === 0 ? null : failure?.error;
  tx.run(unchanged.set({ failures, last_error, last_success_at: success?.at, last_failure_at: failure?.at }));
  if (!attempts.some(({ status }) => status === 410)) return;
  const disabled_reason = "The endpoint answered 410 Gone.";
  const values = { status: "disabled", disabled_reason, updated_at: Date.now() } as const;
  if (tx.run(unchanged.set(values).where("status", "=", "active")) > 0) {
    audit(tx, systemCaller, "webhook.disabled", webhookIds.format(webhook.id), { reason: disabled_reason });
  }
}

/** Makes up to `size` retries that were put off before `before` due now, and says whether there may be more. */
export function hastenRetries(tx: Transaction, webhook: number, before: number, size: number): boolean {
  const later = pendingOf(webhook).select("id").where("due_at", ">", before).where("updated_at", "<=", before);
  signalAfterCommit(tx);
  return tx.run(db.updateTable("deliveries").set({ due_at: before }).where("id", "in", later.limit(size))) === size;
}

/** Puts deliveries back in the queue, whatever their status. The time until they fail starts again. */
export function requeue(tx: Transaction, rows: readonly Pick<DeliveryRow, "id" | "event_type">[]): void {
  const now = Date.now();
  for (const due_at of new Set(rows.map((row) => rankOf(row.event_type)))) {
    const ids = rows.filter((row) => rankOf(row.event_type) === due_at).map((row) => row.id);
    const values = { status: "pending", due_at, folded: 0, since: now, updated_at: now } as const;
    tx.run(db.updateTable("deliveries").set(values).where("id", "in", among(ids)));
  }
  signalAfterCommit(tx);
}
