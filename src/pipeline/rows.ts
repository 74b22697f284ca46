// Between an analysis and the rows that hold it.
import type { Envelope } from "../message/envelope.ts";
import type { Attachment } from "../message/files.ts";
import { rate, type Scores, THREAT, type Verdict } from "../scoring/verdict.ts";
import type { Reader } from "../store/connection.ts";
import type { Packed } from "../store/packing.ts";
import { among, db, prepared } from "../store/sql.ts";
import type { Transaction } from "../store/writer.ts";
import type { Analysis } from "./analysis.ts";
import { packDetails, unpackDetails } from "./details.ts";
import type { Mail } from "./mail.ts";
import type { Entry } from "./steps.ts";
import type { EmailRow, Label } from "./tables.ts";

export function insertMessage(tx: Transaction, packed: Packed, envelope: Envelope | null, receivedAt: number): number {
  const id = tx.insert("messages", {
    received_at: receivedAt,
    stored_at: Date.now(),
    size: packed.size,
    sha256: packed.sha256,
    envelope: envelope && JSON.stringify(envelope),
  });
  tx.insert("raw_messages", { message_id: id, brotli: packed.brotli });
  return id;
}

export function deleteMessages(tx: Transaction, ids: readonly number[]): void {
  for (const table of ["raw_messages", "analyses", "attachments"] as const) {
    tx.run(db.deleteFrom(table).where("message_id", "in", among(ids)));
  }
  tx.run(db.deleteFrom("messages").where("id", "in", among(ids)));
}

const setEnvelope = prepared<{ id: number; envelope: string | null }>()(($) =>
  db.updateTable("messages").set({ envelope: $.envelope }).where("id", "=", $.id),
);

export function replaceEnvelope(tx: Transaction, id: number, envelope: Envelope | null): void {
  tx.run(setEnvelope({ id, envelope: envelope && JSON.stringify(envelope) }));
}

export function insertAnalysis(tx: Transaction, messageId: number, analysis: Analysis): void {
  tx.insert("analyses", {
    message_id: messageId,
    antivirus: analysis.details.antivirus.status,
    header_message_id: analysis.messageId,
    to_addresses: JSON.stringify(analysis.to),
    cc_addresses: JSON.stringify(analysis.cc),
    reply_to_addresses: JSON.stringify(analysis.replyTo),
    details: packDetails(analysis.details),
  });
  for (const [position, each] of analysis.attachments.entries()) {
    tx.insert("attachments", {
      message_id: messageId,
      position,
      filename: each.filename,
      content_type: each.contentType,
      detected_type: each.detectedType,
      size: each.size,
      sha256: each.sha256,
      inline: Number(each.inline),
    });
  }
}

/** The columns of an email that follow from an analysis. */
export function analysisColumns({ sentAt, attachments, details, from, fromName, subject }: Analysis) {
  const { spf, dkim, dmarc } = details.authentication;
  const attachment_count = attachments.length;
  return { sent_at: sentAt, attachment_count, spf, dkim, dmarc, from_address: from, from_name: fromName, subject };
}

/** The columns of an email that follow from its verdict, unless the admin's label overrules that. */
export function verdictColumns(verdict: Verdict, label: Label | null) {
  const scores = label ? labelledScores(verdict.scores, label) : verdict.scores;
  const rating = rate(scores, verdict.complete || label !== null);
  return {
    threat_score: rating.threatScore,
    spam_score: scores.spam,
    phishing_score: scores.phishing,
    malware_score: scores.malware,
    threat_type: rating.threatType,
    severity: rating.severity,
    analysis: verdict.complete ? "complete" : "partial",
    label,
  } as const;
}

/** A label is certain: its own score is 100, and any score that would outrank it is 0. */
function labelledScores(scores: Scores, label: Label): Scores {
  if (label === "clean") return { spam: 0, phishing: 0, malware: 0 };
  if (label === "spam") return { spam: 100, phishing: 0, malware: 0 };
  if (label === "phishing") return { ...scores, phishing: 100, malware: scores.malware < THREAT ? scores.malware : 0 };
  return { ...scores, malware: 100 };
}

const byMessage = prepared<{ id: number }>();
const detailsOf = byMessage(($) =>
  db
    .selectFrom("messages")
    .innerJoin("analyses", "message_id", "id")
    .select(["envelope", "details"])
    .where("id", "=", $.id),
);
const attachmentsOf = byMessage(($) =>
  db.selectFrom("attachments").selectAll().where("message_id", "=", $.id).orderBy("position"),
);
const emailsOf = byMessage(($) => db.selectFrom("emails").selectAll().where("message_id", "=", $.id).orderBy("id"));
const rawOf = byMessage(($) =>
  db
    .selectFrom("messages")
    .innerJoin("raw_messages", "message_id", "id")
    .select(["brotli", "size"])
    .where("id", "=", $.id),
);

/** An analysed message with all its emails. */
export function loadEntry(reader: Reader, id: number): Entry | undefined {
  const row = reader.get(detailsOf({ id }));
  if (!row) return undefined;
  const attachments = reader.all(attachmentsOf({ id })).map(
    (each): Attachment => ({
      filename: each.filename,
      contentType: each.content_type,
      detectedType: each.detected_type,
      size: each.size,
      sha256: each.sha256,
      inline: each.inline === 1,
    }),
  );
  return {
    messageId: id,
    envelope: row.envelope === null ? null : (JSON.parse(row.envelope) as Envelope),
    details: unpackDetails(row.details),
    attachments,
    emails: reader.all<EmailRow>(emailsOf({ id })),
  };
}

/** Undefined once retention has removed the raw message. */
export function loadMail(reader: Reader, id: number): Mail | undefined {
  const row = reader.get(rawOf({ id }));
  return row && { bytes: row.brotli, packed: true, size: row.size };
}
