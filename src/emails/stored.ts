// Stored messages, made ready to be analysed again.
import type { Mail } from "../pipeline/mail.ts";
import { loadEntry, loadMail } from "../pipeline/rows.ts";
import type { Entry } from "../pipeline/steps.ts";
import type { Facts } from "../scoring/facts.ts";
import type { Reader } from "../store/connection.ts";

export interface Stored {
  readonly entry: Entry;
  readonly mail: Mail;
  /** As they were on arrival. DNS is not asked again: its records will have changed since. */
  readonly facts: Facts;
}

const BATCH = 128;
const BATCH_BYTES = 32 * 2 ** 20;

/** Undefined for a message that is gone, or whose raw bytes are. */
export function loadStored(reader: Reader, messageId: number): Stored | undefined {
  const entry = loadEntry(reader, messageId);
  const mail = entry && loadMail(reader, messageId);
  if (!entry || !mail) return undefined;
  const { authentication, antivirus } = entry.details;
  return { entry, mail, facts: { envelope: entry.envelope, authentication, antivirus } };
}

/** Enough at a time to keep the analysis processes busy, and no more. */
export function* inBatches(reader: Reader, messageIds: Iterable<number>): Generator<Stored[]> {
  let batch: Stored[] = [];
  let bytes = 0;
  for (const id of messageIds) {
    const stored = loadStored(reader, id);
    if (!stored) continue;
    bytes += stored.mail.size;
    if (batch.push(stored) < BATCH && bytes < BATCH_BYTES) continue;
    yield batch;
    batch = [];
    bytes = 0;
  }
  if (batch.length > 0) yield batch;
}
