// The only code that adds, changes or removes emails. Each change passes through the steps in its own transaction.
import type { Envelope } from "../message/envelope.ts";
import type { Reader } from "../store/connection.ts";
import { among, db } from "../store/sql.ts";
import type { Transaction } from "../store/writer.ts";
import type { Analysis, Details } from "./analysis.ts";
import { packDetails } from "./details.ts";
import { analysisColumns, deleteMessages, insertAnalysis, loadEntry, verdictColumns } from "./rows.ts";
import type { Recorded, Removal, Retracted, Revision, Step } from "./steps.ts";
import type { Label } from "./tables.ts";

/** A stored message that has been analysed and has no emails yet. */
export interface Analysed {
  readonly messageId: number;
  readonly receivedAt: number;
  readonly size: number;
  readonly envelope: Envelope | null;
  readonly country: string | null;
  readonly asn: number | null;
  /** The recipients that matched each honeypot. */
  readonly honeypots: ReadonlyMap<number, readonly string[]>;
  readonly analysis: Analysis;
}

export interface Change {
  readonly messageId: number;
  /** A new analysis of the raw message. */
  readonly analysis?: Analysis;
  /** New details alone, such as a late ClamAV verdict. */
  readonly details?: Details;
  /** New labels by email id. Null returns an email to its computed verdict. */
  readonly labels?: ReadonlyMap<number, Label | null>;
}

export interface Ledger {
  warmUp(reader: Reader): void;
  record(tx: Transaction, batch: readonly Analysed[], cause: "capture" | "import"): void;
  /** A message that has been deleted meanwhile is passed over. */
  revise(tx: Transaction, changes: readonly Change[], cause: Revision): void;
  /** Returns how many of the emails existed. A message goes with its last email. */
  remove(tx: Transaction, emailIds: readonly number[], cause: Removal): number;
}

export function createLedger(steps: readonly Step[]): Ledger {
  const retract: Step["retract"] = (tx, entries, cause) => {
    for (const step of steps.toReversed()) step.retract(tx, entries, cause);
  };
  return {
    warmUp(reader) {
      for (const step of steps) step.warmUp?.(reader);
    },

    record(tx, batch, cause) {
      const entries = batch.map((each) => insertEmails(tx, each));
      for (const step of steps) step.record(tx, entries, cause);
      // Last and together: FTS5 writes out a segment whenever another statement opens a savepoint.
      for (const { messageId, analysis } of batch) {
        tx.insert("message_text", { rowid: messageId, text: analysis.searchText });
      }
    },

    revise(tx, changes, cause) {
      const found = changes.flatMap((change) => {
        const entry = loadEntry(tx, change.messageId);
        return entry ? [{ change, entry: { ...entry, last: false } }] : [];
      });
      retract(
        tx,
        found.map(({ entry }) => entry),
        cause,
      );
      const entries = found.map(({ change, entry }) => applyChange(tx, entry, change));
      for (const step of steps) step.record(tx, entries, cause);
      for (const { change } of found) {
        if (!change.analysis) continue;
        tx.run(db.replaceInto("message_text").values({ rowid: change.messageId, text: change.analysis.searchText }));
      }
    },

    remove(tx, emailIds, cause) {
      const doomed = new Set(emailIds);
      const entries = tx
        .all(db.selectFrom("emails").select("message_id").distinct().where("id", "in", among(emailIds)))
        .flatMap((row) => loadEntry(tx, row.message_id) ?? [])
        .map((entry): Retracted => {
          const emails = entry.emails.filter((email) => doomed.has(email.id));
          return { ...entry, emails, last: emails.length === entry.emails.length };
        });
      retract(tx, entries, cause);
      const gone = entries.filter((entry) => entry.last).map((entry) => entry.messageId);
      deleteMessages(tx, gone);
      tx.run(db.deleteFrom("message_text").where("rowid", "in", among(gone)));
      return tx.run(db.deleteFrom("emails").where("id", "in", among(emailIds)));
    },
  };
}

function insertEmails(tx: Transaction, analysed: Analysed): Recorded {
  const { messageId, envelope, analysis } = analysed;
  const now = Date.now();
  insertAnalysis(tx, messageId, analysis);
  const emails = [...analysed.honeypots].map(([honeypot, recipients]) => {
    const row = {
      message_id: messageId,
      honeypot_id: honeypot,
      campaign_id: null,
      received_at: analysed.receivedAt,
      created_at: now,
      updated_at: now,
      size: analysed.size,
      imported: Number(envelope === null),
      country: analysed.country,
      asn: analysed.asn,
      source_ip: envelope?.ip ?? null,
      source_port: envelope?.port ?? null,
      tls_version: envelope?.tls ?? null,
      helo: envelope?.helo ?? null,
      envelope_from: envelope?.from ?? null,
      recipients: JSON.stringify(recipients),
      ...analysisColumns(analysis),
      ...verdictColumns(analysis.details.verdict, null),
    };
    return Object.assign(row, { id: tx.insert("emails", row) });
  });
  const { details, attachments } = analysis;
  return { messageId, envelope, details, attachments, emails, analysis, before: null };
}

function applyChange(tx: Transaction, entry: Retracted, change: Change): Recorded {
  const { messageId, envelope } = entry;
  const { analysis } = change;
  const details = analysis?.details ?? change.details ?? entry.details;
  if (analysis) {
    tx.run(db.deleteFrom("analyses").where("message_id", "=", messageId));
    tx.run(db.deleteFrom("attachments").where("message_id", "=", messageId));
    insertAnalysis(tx, messageId, analysis);
  } else if (change.details) {
    const values = { details: packDetails(details), antivirus: details.antivirus.status };
    tx.run(db.updateTable("analyses").set(values).where("message_id", "=", messageId));
  }
  const emails = entry.emails.map((email) => {
    const label = change.labels?.get(email.id);
    const columns = {
      ...(analysis && analysisColumns(analysis)),
      ...verdictColumns(details.verdict, label === undefined ? email.label : label),
    };
    if (Object.entries(columns).every(([name, value]) => email[name as keyof typeof columns] === value)) return email;
    const values = { ...columns, updated_at: Date.now() };
    tx.update("emails", email.id, values);
    return { ...email, ...values };
  });
  const attachments = analysis?.attachments ?? entry.attachments;
  return { messageId, envelope, details, attachments, emails, analysis: null, before: entry.emails };
}
