import { type InferResult, sql } from "kysely";
import Type, { type Static } from "typebox";
import { eventTypes } from "../config/event-types.ts";
import * as column from "../http/list/columns.ts";
import { defineList } from "../http/list/list.ts";
import { closed, dictionary, idOf, isoTime, nullable, oneOf, timestamp } from "../http/shapes.ts";
import { db } from "../store/sql.ts";
import { deliveryIds, eventIdOf, eventNumberOf, webhookIds } from "./ids.ts";
import { deliveryStatuses } from "./tables.ts";

const outcome = {
  response_status: nullable(Type.Integer({ description: "Null when there was no answer.", example: 200 })),
  response_body: nullable(Type.String({ description: "The first 500 characters of a refusal.", example: null })),
  error: nullable(Type.String({ description: "Why it failed.", example: null })),
  duration_ms: nullable(Type.Integer({ example: 38 })),
};

export const TestResult = closed(
  { delivered: Type.Boolean({ description: "Whether the endpoint answered 2xx.", example: true }), ...outcome },
  { title: "WebhookTestResult" },
);

export const Delivery = closed(
  {
    id: idOf(deliveryIds),
    webhook_id: idOf(webhookIds),
    event_id: Type.String({ description: "The `webhook-id` header.", example: "evt_0000000042mxg1k2p8" }),
    event_type: oneOf(eventTypes, { example: "threat.detected" }),
    status: oneOf(deliveryStatuses, { description: "`failed` means given up.", example: "delivered" }),
    folded: Type.Boolean({ description: "It went out as part of a chat summary.", example: false }),
    attempts: Type.Integer({ example: 1 }),
    last_attempt_at: nullable(timestamp("The response fields and `error` are of this attempt.")),
    next_attempt_at: nullable(timestamp("The earliest time of a retry.")),
    ...outcome,
    data: dictionary(Type.Unknown(), { description: "The event's `data`.", example: { id: "em_0000000042" } }),
    created_at: timestamp(),
    updated_at: timestamp(),
  },
  { title: "WebhookDelivery" },
);
export type Delivery = Static<typeof Delivery>;

export const deliveryRows = db
  .selectFrom("deliveries")
  .selectAll("deliveries")
  // Not a join, which would make the list's column names ambiguous.
  .select(sql<string>`(select data from events where events.id = event_id)`.as("data"));

export function presentDelivery(row: InferResult<typeof deliveryRows>[number]): Delivery {
  return {
    id: deliveryIds.format(row.id),
    webhook_id: webhookIds.format(row.webhook_id),
    event_id: eventIdOf({ id: row.event_id, created_at: row.created_at }),
    event_type: row.event_type,
    status: row.status,
    folded: row.folded === 1,
    attempts: row.attempts,
    last_attempt_at: isoTime(row.attempted_at),
    next_attempt_at: row.status === "pending" && row.due_at > 0 ? isoTime(row.due_at) : null,
    response_status: row.response_status,
    response_body: row.response_body,
    error: row.error,
    duration_ms: row.duration_ms,
    data: JSON.parse(row.data) as Delivery["data"],
    created_at: isoTime(row.created_at),
    updated_at: isoTime(row.updated_at),
  };
}

export const deliveryList = defineList({
  table: "deliveries",
  shape: Delivery,
  columns: {
    id: column.id("deliveries.id", deliveryIds),
    event_id: column.custom("an event's id", (value) => sql`event_id = ${eventNumberOf(value)}`),
    event_type: column.choice("event_type", eventTypes),
    status: column.choice("status", deliveryStatuses),
    folded: column.boolean("folded"),
    attempts: column.number("attempts"),
    response_status: column.orNull(column.number("response_status")),
    // Ids rise with time, and their index spares a sort of the whole log.
    created_at: { ...column.time("created_at"), order: sql.ref("deliveries.id") },
    updated_at: column.time("updated_at"),
  },
  rows: deliveryRows,
  present: presentDelivery,
});
