import { sql } from "kysely";
import type { Reader } from "../store/connection.ts";
import { db } from "../store/sql.ts";
import "./tables.ts";

export interface DeliveryBacklog {
  /** Webhook deliveries that wait for an attempt. */
  readonly pending: number;
  /** Those that were given up, and are still in the log. */
  readonly failed: number;
}

/** Reads one row for each webhook, however long the backlog. */
export function deliveryBacklog(reader: Reader): DeliveryBacklog {
  const total = (column: keyof DeliveryBacklog) => sql<number>`coalesce(sum(${sql.ref(column)}), 0)`.as(column);
  return reader.get(db.selectFrom("webhooks").select([total("pending"), total("failed")])) ?? { pending: 0, failed: 0 };
}
