// An event is written in the transaction that makes it true, with one delivery for each subscriber. So it is neither
// lost by a crash nor raised for a change that was rolled back. Nothing is written when nobody subscribes.
import { EventEmitter } from "node:events";
import type { EventType } from "../config/event-types.ts";
import type { Settings } from "../config/settings.ts";
import { findHoneypot } from "../honeypots/honeypots.ts";
import type { ThreatType } from "../scoring/verdict.ts";
import { db, prepared } from "../store/sql.ts";
import type { Transaction } from "../store/writer.ts";
import { type Filters, passes, type Subject } from "./filters.ts";
import { rankOf } from "./tables.ts";

export interface Event {
  readonly type: EventType;
  /** That of `pattern.detected` and `system.warning` has a `kind`, and a one-line `summary` for people to read. */
  readonly data: object;
  /** These three are what subscribers filter by. */
  readonly honeypotId?: number | undefined;
  readonly threatType?: ThreatType | undefined;
  readonly threatScore?: number | undefined;
}

/** `data` gives the event's JSON, and is called only if someone subscribes. */
export type Raise = (type: EventType, subject: Subject, data: () => string) => void;

/** Tells this process's senders of a commit that has work for them. They find that of other processes by polling. */
export const outboxSignal = new EventEmitter<{ written: [] }>();

const activeWebhooks = prepared<object>()(() =>
  db.selectFrom("webhooks").select(["id", "events", "filters"]).where("status", "=", "active"),
);

export function signalAfterCommit(tx: Transaction): void {
  tx.afterCommit(() => outboxSignal.emit("written"));
}

/** Reads the subscribers once, for a batch of events. Null when there are none. */
export function openOutbox(tx: Transaction, { syslog }: Settings): Raise | null {
  const webhooks = tx.all(activeWebhooks({})).map((row) => ({
    id: row.id,
    events: JSON.parse(row.events) as EventType[],
    filters: JSON.parse(row.filters) as Filters,
  }));
  if (webhooks.length === 0 && !syslog.url) return null;
  let signalled = false;

  return (type, subject, data) => {
    if (subject.honeypot?.status === "pending") return;
    const subscribers = webhooks.filter(({ events, filters }) => events.includes(type) && passes(filters, subject));
    const logged = syslog.url !== null && syslog.events.includes(type) && passes(syslog, subject);
    if (subscribers.length === 0 && !logged) return;

    const now = Date.now();
    const event = tx.insert("events", { created_at: now, type, data: data() });
    if (logged) tx.insert("syslog_queue", { event_id: event });
    for (const { id } of subscribers) {
      const times = { created_at: now, updated_at: now, since: now, due_at: rankOf(type) };
      tx.insert("deliveries", { webhook_id: id, event_id: event, event_type: type, status: "pending", ...times });
    }
    if (!signalled) signalAfterCommit(tx);
    signalled = true;
  };
}

/** Raises one event. That of a pending honeypot is dropped. */
export function emit(tx: Transaction, settings: Settings, event: Event): void {
  const { type, data, honeypotId, threatType, threatScore } = event;
  const raise = openOutbox(tx, settings);
  if (!raise) return;
  const honeypot = honeypotId === undefined ? undefined : findHoneypot(tx, honeypotId);
  raise(type, { honeypot, threatType, threatScore }, () => JSON.stringify(data));
}
