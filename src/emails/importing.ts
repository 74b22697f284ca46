// Stores existing mail through the same analysis and the same steps as captured mail.

import type { Settings } from "../config/settings.ts";
import type { HoneypotRow } from "../honeypots/tables.ts";
import type { Analysers } from "../pipeline/analysers.ts";
import type { Analysis } from "../pipeline/analysis.ts";
import { examine, gatherFacts } from "../pipeline/examine.ts";
import type { Ledger } from "../pipeline/ledger.ts";
import { createRecorder } from "../pipeline/recorder.ts";
import { insertMessage } from "../pipeline/rows.ts";
import type { Reader } from "../store/connection.ts";
import { type Packed, packMessage } from "../store/packing.ts";
import { db, prepared } from "../store/sql.ts";
import type { Store } from "../store/store.ts";

interface Needs {
  readonly settings: Settings;
  readonly store: Store;
  readonly ledger: Ledger;
  readonly analysers: Analysers;
}

interface Item {
  readonly packed: Packed;
  readonly analysis: Analysis;
  readonly receivedAt: number;
  stored: boolean;
}

/** Small enough that a running server waits well under 50 ms for the lock. */
const BATCH = 24;

const imported = prepared<{ sha256: Uint8Array; honeypot: number }>()(($) =>
  db
    .selectFrom("messages")
    .crossJoin("emails")
    .select("emails.id")
    .whereRef("message_id", "=", "messages.id")
    .where("envelope", "is", null)
    .where("sha256", "=", $.sha256)
    .where("honeypot_id", "=", $.honeypot),
);

/**
 * Returns a function that imports one message, and says whether it was new: what this honeypot has already imported
 * is passed over, so an interrupted import can be run again. `fileDate` serves when the message has no usable date.
 */
export function createImporter({ settings, store, ledger, analysers }: Needs, honeypot: HoneypotRow) {
  const honeypots = new Map([[honeypot.id, [honeypot.email_address]]]);
  const isKnown = (reader: Reader, { sha256 }: Packed) => reader.get(imported({ sha256, honeypot: honeypot.id }));
  let analysing = 0;

  const record = (items: readonly Item[]) =>
    store.write((tx) => {
      const seen = new Set<string>();
      const batch = items.flatMap((item) => {
        const { packed, analysis, receivedAt } = item;
        const hash = Buffer.from(packed.sha256).toString("hex");
        item.stored = !seen.has(hash) && !isKnown(tx, packed);
        seen.add(hash);
        if (!item.stored) return [];
        const messageId = insertMessage(tx, packed, null, receivedAt);
        return {
          messageId,
          receivedAt,
          size: packed.size,
          envelope: null,
          country: null,
          asn: null,
          honeypots,
          analysis,
        };
      });
      ledger.record(tx, batch, "import");
    });
  const recorder = createRecorder(
    record,
    () => analysing > 0,
    () => BATCH,
  );

  return async (raw: Buffer, fileDate: number): Promise<boolean> => {
    const packed = await packMessage(raw);
    if (isKnown(store, packed)) return false;
    const mail = { bytes: raw, packed: false, size: raw.length };
    analysing++;
    const analysis = await gatherFacts(settings, analysers, mail, null)
      .then((facts) => examine(analysers, mail, facts))
      .finally(() => analysing--);
    const now = Date.now();
    const receivedAt = [analysis.sentAt, fileDate].find((time) => time !== null && time > 0 && time <= now) ?? now;
    const item = { packed, analysis, receivedAt, stored: false };
    await recorder.add(item);
    return item.stored;
  };
}
