// What the parts of the step share while they work on one batch.
import type { Settings } from "../config/settings.ts";
import { emit } from "../events/outbox.ts";
import { findHoneypot } from "../honeypots/honeypots.ts";
import { honeypotIds } from "../honeypots/ids.ts";
import type { HoneypotRow } from "../honeypots/tables.ts";
import type { EmailRow } from "../pipeline/tables.ts";
import type { Transaction } from "../store/writer.ts";

export interface Batch {
  readonly tx: Transaction;
  readonly settings: Settings;
  readonly now: number;
  /** Undefined once it has been deleted. */
  honeypot(id: number): HoneypotRow | undefined;
  /** Only mail that an active honeypot took over SMTP raises events and feeds lists. */
  isLive(email: EmailRow): boolean;
}

export function openBatch(tx: Transaction, settings: Settings): Batch {
  const honeypots = new Map<number, HoneypotRow | undefined>();
  function honeypot(id: number) {
    if (!honeypots.has(id)) honeypots.set(id, findHoneypot(tx, id));
    return honeypots.get(id);
  }
  const isLive = (email: EmailRow) => email.imported === 0 && honeypot(email.honeypot_id)?.status === "active";
  return { tx, settings, now: Date.now(), honeypot, isLive };
}

export interface Pattern {
  readonly kind: "campaign" | "leak" | "burst" | "harvest";
  readonly summary: string;
  readonly [detail: string]: unknown;
}

export function announce({ tx, settings }: Batch, pattern: Pattern, honeypotId?: number): void {
  const data = { ...pattern, honeypot_id: honeypotId === undefined ? null : honeypotIds.format(honeypotId) };
  emit(tx, settings, { type: "pattern.detected", data, honeypotId });
}
