import Type, { type Static } from "typebox";
import { type EventType, eventTypes } from "../config/event-types.ts";
import * as column from "../http/list/columns.ts";
import { defineList } from "../http/list/list.ts";
import { closed, idOf, isoTime, nullable, oneOf, partial, timestamp } from "../http/shapes.ts";
import { threatTypes } from "../scoring/verdict.ts";
import { db } from "../store/sql.ts";
import { webhookIds } from "./ids.ts";
import { isDown } from "./pace.ts";
import { formats, type WebhookRow, webhookStatuses } from "./tables.ts";

const filters = {
  honeypots: Type.Array(Type.String({ maxLength: 320 }), {
    maxItems: 1000,
    description: "Only events of these honeypots. Give ids or addresses; ids come back.",
    example: [],
  }),
  tags: Type.Array(Type.String({ minLength: 1, maxLength: 100 }), {
    maxItems: 100,
    description: "Only events of honeypots with one of these tags.",
    example: ["finance"],
  }),
  threat_types: Type.Array(oneOf(threatTypes), { maxItems: 100, example: ["phishing", "malware"] }),
  min_score: Type.Integer({ minimum: 0, maximum: 100, description: "The lowest threat score.", example: 75 }),
};
const aboutFilters = {
  description: "All must pass. An empty list passes, and so does an event without that property.",
};

const settable = {
  url: Type.String({
    maxLength: 4000,
    description: "http or https. Reads hide its password, and the path of a chat service's URL.",
    example: "https://soc.example/hooks/sundew",
  }),
  events: Type.Array(oneOf(eventTypes), { minItems: 1, maxItems: 100, example: ["threat.detected"] }),
  format: oneOf(formats, { description: "`json` by default. The others are chat messages.", example: "json" }),
  description: nullable(Type.String({ maxLength: 2000, example: "Opens a ticket" })),
  status: oneOf(webhookStatuses, { example: "active" }),
};

export const WebhookChanges = partial(
  {
    ...settable,
    filters: partial(filters, aboutFilters),
    secret: nullable(
      Type.String({
        minLength: 1,
        maxLength: 1000,
        description: "Signs the requests: base64 after `whsec_`, or any other text. Null has a new one generated.",
      }),
    ),
  },
  { title: "WebhookChanges", example: { filters: { min_score: 75 } } },
);
export type WebhookChanges = Static<typeof WebhookChanges>;

export const NewWebhook = closed(
  { ...WebhookChanges.properties, url: settable.url, events: settable.events },
  { title: "NewWebhook", example: { url: "https://soc.example/hooks/sundew", events: ["threat.detected"] } },
);
export type NewWebhook = Static<typeof NewWebhook>;

const count = (description: string) => Type.Integer({ description, example: 0 });

export const Webhook = closed(
  {
    webhook_id: idOf(webhookIds),
    id: idOf(webhookIds, { description: "The same as `webhook_id`." }),
    ...settable,
    filters: closed(filters, aboutFilters),
    disabled_reason: nullable(Type.String({ description: "Set when Sundew disabled it.", example: null })),
    health: oneOf(["untried", "ok", "failing", "down"], {
      description: "`failing` when the last request failed, and `down` after five in a row.",
      example: "ok",
    }),
    last_error: nullable(Type.String({ description: "Why the last request failed, if it did.", example: null })),
    last_success_at: nullable(timestamp()),
    last_failure_at: nullable(timestamp()),
    pending_deliveries: count("Events that wait to be sent."),
    failed_deliveries: count("Events in the log that were given up."),
    created_at: timestamp(),
    updated_at: timestamp(),
  },
  { title: "Webhook" },
);
export type Webhook = Static<typeof Webhook>;

export const SavedWebhook = closed(
  {
    ...Webhook.properties,
    secret: Type.Optional(
      Type.String({ description: "Only when this call generated it. It is not shown again.", example: "whsec_…" }),
    ),
  },
  { title: "SavedWebhook" },
);
export type SavedWebhook = Static<typeof SavedWebhook>;

export function presentWebhook(row: WebhookRow): Webhook {
  const id = webhookIds.format(row.id);
  const working = row.last_success_at === null ? "untried" : "ok";
  return {
    webhook_id: id,
    id,
    url: row.shown_url,
    events: JSON.parse(row.events) as EventType[],
    format: row.format,
    description: row.description,
    status: row.status,
    filters: JSON.parse(row.filters) as Webhook["filters"],
    disabled_reason: row.disabled_reason,
    health: isDown(row) ? "down" : row.failures > 0 ? "failing" : working,
    last_error: row.last_error,
    last_success_at: isoTime(row.last_success_at),
    last_failure_at: isoTime(row.last_failure_at),
    pending_deliveries: row.pending,
    failed_deliveries: row.failed,
    created_at: isoTime(row.created_at),
    updated_at: isoTime(row.updated_at),
  };
}

export const webhookList = defineList({
  table: "webhooks",
  shape: Webhook,
  columns: {
    id: column.id("webhooks.id", webhookIds),
    webhook_id: column.id("webhooks.id", webhookIds),
    // The URL as shown: a filter on the stored one would give its secret away letter by letter.
    url: column.text("shown_url"),
    events: column.several("events"),
    format: column.choice("format", formats),
    description: column.text("description"),
    status: column.choice("status", webhookStatuses),
    pending_deliveries: column.number("pending"),
    failed_deliveries: column.number("failed"),
    created_at: column.time("created_at"),
    updated_at: column.time("updated_at"),
  },
  rows: db.selectFrom("webhooks").selectAll(),
  present: presentWebhook,
});
