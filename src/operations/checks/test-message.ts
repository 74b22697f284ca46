// Takes a message through analysis and through every step, in a write that is then rolled back.
import { messageOf } from "../../config/failure.ts";
import type { Envelope } from "../../message/envelope.ts";
import type { Analysers } from "../../pipeline/analysers.ts";
import type { Ledger } from "../../pipeline/ledger.ts";
import { insertMessage } from "../../pipeline/rows.ts";
import { noFacts } from "../../scoring/facts.ts";
import { packMessage } from "../../store/packing.ts";
import { db } from "../../store/sql.ts";
import type { Store } from "../../store/store.ts";
import { failed, type Outcome, ok } from "./check.ts";

interface Needs {
  readonly store: Store;
  readonly ledger: Ledger;
  readonly analysers: Analysers;
}

const SUBJECT = "A test of the pipeline";
const envelope: Envelope = {
  from: "doctor@sundew.invalid",
  recipients: ["doctor@sundew.invalid"],
  ip: "127.0.0.1",
  port: 0,
  helo: "sundew.invalid",
  tls: null,
  oddities: [],
};
const raw = Buffer.from(`From: ${envelope.from}\r\nSubject: ${SUBJECT}\r\n\r\nThis message is never kept.\r\n`);

export async function checkPipeline({ store, ledger, analysers }: Needs): Promise<Outcome> {
  const packed = await packMessage(raw);
  const mail = { bytes: packed.brotli, packed: true, size: packed.size };
  const analysis = await analysers.runNext("analyse", mail, { ...noFacts, envelope }).catch(messageOf);
  if (typeof analysis === "string") {
    return failed(
      `A test message could not be analysed: ${analysis}`,
      "Check the machine's free memory and process limit, analysis.timeout and analysis.max_memory.",
    );
  }
  let subject: string | undefined;
  const rollBack = new Error("its email did not read back");
  const ending = await store
    .write((tx) => {
      const receivedAt = Date.now();
      const messageId = insertMessage(tx, packed, envelope, receivedAt);
      const honeypot = tx.get(db.selectFrom("honeypots").select("id").limit(1))?.id ?? 0;
      const honeypots = new Map([[honeypot, envelope.recipients]]);
      const where = { envelope, country: null, asn: null };
      ledger.record(tx, [{ messageId, receivedAt, size: packed.size, ...where, honeypots, analysis }], "capture");
      subject = tx.get(db.selectFrom("emails").select("subject").where("message_id", "=", messageId))?.subject;
      throw rollBack;
    })
    .catch((error: unknown) => error);
  if (ending === rollBack && subject === SUBJECT) return ok("A test message was analysed and recorded, and not kept.");
  return failed(
    `A test message could not be recorded: ${messageOf(ending)}`,
    "Check the disk, and run `sundew verify`.",
  );
}
