// Fills a store with the sample mail. Each message is parsed and scored by the analysis processes and recorded through
// the ledger, as captured mail is. Only the SMTP conversation and the DNS answers are made up.
import { systemCaller } from "../access/permissions.ts";
import type { Core } from "../appliance/core.ts";
import { createHoneypot } from "../honeypots/honeypots.ts";
import { honeypotIds } from "../honeypots/ids.ts";
import { matchRecipient } from "../honeypots/match.ts";
import { examine } from "../pipeline/examine.ts";
import { insertMessage } from "../pipeline/rows.ts";
import { noAntivirus } from "../scoring/facts.ts";
import type { Reader } from "../store/connection.ts";
import { getMeta, setMeta } from "../store/meta.ts";
import { packMessage } from "../store/packing.ts";
import { db } from "../store/sql.ts";
import type { Transaction } from "../store/writer.ts";
import { DAY, DAYS, mailOfDay } from "./calendar.ts";
import type { Sample } from "./compose.ts";
import { demoHoneypots } from "./honeypots.ts";

export interface Filling {
  /** 1 gives about 3,000 messages in 90 days. */
  readonly scale?: number;
  readonly now?: number;
  /** Called with the share of the work that a step has done. */
  onProgress?(share: number): void;
}

const DAYS_A_COMMIT = 5;

/** Adds what is missing up to now, so it also resumes an interrupted run. Returns the number of messages added. */
export async function fillDemo(core: Core, { scale = 1, now = Date.now(), onProgress }: Filling = {}): Promise<number> {
  const { store, ledger } = core;
  const origin = Number(getMeta(store, "demo_origin") ?? (await store.write((tx) => begin(tx, now - DAYS * DAY))));
  const from = Math.max(Number(getMeta(store, "demo_filled") ?? origin), now - DAYS * DAY);
  const [first, end] = [Math.floor((from - origin) / DAY), Math.ceil((now - origin) / DAY)];

  let added = 0;
  let recording: Promise<unknown> = Promise.resolve();
  for (let day = first; day < end; day += DAYS_A_COMMIT) {
    const days = Math.min(DAYS_A_COMMIT, end - day);
    const samples = Array.from({ length: days }, (_, offset) => mailOfDay(origin, day + offset, scale))
      .flat()
      .filter(({ receivedAt }) => receivedAt >= from && receivedAt < now);
    // The next days are analysed while these are committed.
    const [analysed] = await Promise.all([Promise.all(samples.map((each) => analyse(core, each))), recording]);
    recording = store.write((tx) => {
      const batch = analysed.flatMap(({ packed, envelope, receivedAt, ...rest }) => {
        const honeypots = honeypotsOf(tx, envelope.recipients);
        if (honeypots.size === 0) return [];
        const messageId = insertMessage(tx, packed, envelope, receivedAt);
        return { ...rest, messageId, receivedAt, envelope, honeypots, size: packed.size, asn: null };
      });
      ledger.record(tx, batch, "capture");
      setMeta(tx, "demo_filled", Math.min(now, origin + (day + days) * DAY));
      added += batch.length;
    });
    onProgress?.(days / (end - first));
  }
  await recording;
  return added;
}

function begin(tx: Transaction, origin: number): number {
  for (const honeypot of demoHoneypots) {
    const id = honeypotIds.require(createHoneypot(tx, systemCaller, honeypot).id);
    tx.run(db.updateTable("honeypots").set({ created_at: origin, updated_at: origin }).where("id", "=", id));
  }
  setMeta(tx, "demo_origin", origin);
  return origin;
}

async function analyse({ analysers }: Core, { raw, authentication, ...sample }: Sample) {
  const facts = { envelope: sample.envelope, authentication, antivirus: noAntivirus };
  const analysis = await examine(analysers, { bytes: raw, packed: false, size: raw.length }, facts);
  return { ...sample, analysis, packed: await packMessage(raw) };
}

/** As the receiver would match them: the user may have deleted or paused a honeypot since the last run. */
function honeypotsOf(reader: Reader, recipients: readonly string[]): Map<number, string[]> {
  const honeypots = new Map<number, string[]>();
  for (const recipient of recipients) {
    const match = matchRecipient(reader, recipient);
    if (match.kind !== "honeypot" || (match.status !== "active" && match.status !== "pending")) continue;
    honeypots.set(match.id, [...(honeypots.get(match.id) ?? []), recipient]);
  }
  return honeypots;
}
