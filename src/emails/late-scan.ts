// Gives ClamAV the messages that it missed while it was down. They wait in the database, so a restart loses none.

import { sql } from "kysely";
import type { Settings } from "../config/settings.ts";
import type { Analysers } from "../pipeline/analysers.ts";
import { pingClamd, scanWithClamd } from "../pipeline/clamd.ts";
import { examine } from "../pipeline/examine.ts";
import type { Ledger } from "../pipeline/ledger.ts";
import { loadEntry } from "../pipeline/rows.ts";
import type { Antivirus } from "../scoring/facts.ts";
import { unpack } from "../store/packing.ts";
import { db, prepared } from "../store/sql.ts";
import type { Store } from "../store/store.ts";
import { loadStored } from "./stored.ts";

export interface LateScanNeeds {
  readonly settings: Settings;
  readonly store: Store;
  readonly ledger: Ledger;
  readonly analysers: Analysers;
}

/** Nobody waits for a late scan, so a large message gets more time than it had on arrival. */
const PATIENCE = 8;
/** For a message that gets no verdict from a clamd that answers pings. */
const MAX_TRIES = 3;
const AT_ONCE = 4;

const pendingAfter = prepared<{ id: number }>()(($) =>
  db
    .selectFrom("analyses")
    .select("message_id")
    // A literal, or SQLite would not see that the partial index applies.
    .where("antivirus", "=", sql.lit("pending"))
    .where("message_id", ">", $.id)
    .orderBy("message_id")
    .limit(AT_ONCE),
);

/** Returns a function that goes once through the waiting messages, and stops early if clamd does not answer. */
export function createLateScan({ settings, store, ledger, analysers }: LateScanNeeds, signal: AbortSignal) {
  const clamav = { ...settings.clamav, timeout: PATIENCE * settings.clamav.timeout };
  const tries = new Map<number, number>();

  async function verdictOn(messageId: number, raw: Buffer): Promise<Antivirus> {
    const antivirus = await scanWithClamd(clamav, raw, signal);
    if (antivirus.status !== "pending" || signal.aborted || !(await pingClamd(clamav))) return antivirus;
    const count = (tries.get(messageId) ?? 0) + 1;
    tries.set(messageId, count);
    return count < MAX_TRIES ? antivirus : { ...antivirus, status: "failed" };
  }

  /** False if the message still waits. */
  async function scan(messageId: number): Promise<boolean> {
    const stored = loadStored(store, messageId);
    const antivirus: Antivirus = stored
      ? await verdictOn(messageId, await unpack(stored.mail.bytes, stored.mail.size))
      : { status: "failed", detail: "Retention removed the raw message before clamd could scan it." };
    if (antivirus.status === "pending") return false;
    tries.delete(messageId);
    const infected = stored && antivirus.status === "infected";
    const analysis = infected ? await examine(analysers, stored.mail, { ...stored.facts, antivirus }) : undefined;
    await store.write((tx) => {
      const details = loadEntry(tx, messageId)?.details;
      if (details) ledger.revise(tx, [{ messageId, analysis, details: { ...details, antivirus } }], "antivirus");
    });
    return true;
  }

  return async (): Promise<void> => {
    for (let id = 0, answering = false; !signal.aborted; ) {
      const ids = store.all(pendingAfter({ id })).map((row) => row.message_id);
      if (ids.length === 0 || !(answering || (await pingClamd(clamav)))) return;
      answering = (await Promise.all(ids.map(scan))).every(Boolean);
      id = Math.max(...ids);
    }
  };
}
