import type { Generated, Selectable } from "kysely";
import type { EventType } from "../config/event-types.ts";
import type { Tables } from "../store/tables.ts";

export const formats = ["json", "slack", "teams", "discord", "ntfy"] as const;
export type Format = (typeof formats)[number];

export const webhookStatuses = ["active", "disabled"] as const;
export const deliveryStatuses = ["pending", "delivered", "failed"] as const;
export type DeliveryStatus = (typeof deliveryStatuses)[number];

/** The `due_at` of a new delivery. Both sort ahead of retries, and no flood of emails holds up a warning. */
export const rankOf = (type: EventType) => (type === "pattern.detected" || type === "system.warning" ? -1 : 0);

declare module "../store/tables.ts" {
  interface Tables {
    webhooks: {
      id: Generated<number>;
      url: string;
      shown_url: string;
      secret: string;
      format: Format;
      description: string | null;
      events: string;
      filters: string;
      status: (typeof webhookStatuses)[number];
      disabled_reason: string | null;
      created_at: number;
      updated_at: number;
      failures: Generated<number>;
      last_error: string | null;
      last_success_at: number | null;
      last_failure_at: number | null;
      mail_rested_at: Generated<number>;
      notice_rested_at: Generated<number>;
      pending: Generated<number>;
      failed: Generated<number>;
    };
    events: { id: Generated<number>; created_at: number; type: EventType; data: string };
    deliveries: {
      id: Generated<number>;
      webhook_id: number;
      event_id: number;
      event_type: EventType;
      status: DeliveryStatus;
      created_at: number;
      updated_at: number;
      since: number;
      due_at: number;
      attempts: Generated<number>;
      attempted_at: number | null;
      duration_ms: number | null;
      response_status: number | null;
      response_body: string | null;
      error: string | null;
      folded: Generated<number>;
    };
    syslog_queue: { event_id: number };
  }
}

export type WebhookRow = Selectable<Tables["webhooks"]>;
export type EventRow = Selectable<Tables["events"]>;
export type DeliveryRow = Selectable<Tables["deliveries"]>;
