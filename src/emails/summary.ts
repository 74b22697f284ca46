// An email's list fields, which lists, events, reports and the export share.
import type { InferResult } from "kysely";
import { honeypotIds } from "../honeypots/ids.ts";
import { isoTime } from "../http/shapes.ts";
import type { Reader } from "../store/connection.ts";
import { db, prepared } from "../store/sql.ts";
import { campaignIds, emailIds } from "./ids.ts";
import type { EmailSummary } from "./shapes.ts";

export const summaryRows = db
  .selectFrom("emails")
  .innerJoin("analyses", "analyses.message_id", "emails.message_id")
  .selectAll("emails")
  .select(["header_message_id", "to_addresses", "cc_addresses", "reply_to_addresses"]);

export type SummaryRow = InferResult<typeof summaryRows>[number];

const byId = prepared<{ id: number }>()(($) => summaryRows.where("emails.id", "=", $.id));

export function findSummaryRow(reader: Reader, id: number): SummaryRow | undefined {
  return reader.get(byId({ id }));
}

const listOf = (json: string) => JSON.parse(json) as string[];

export function presentSummary(row: SummaryRow): EmailSummary {
  return {
    id: emailIds.format(row.id),
    honeypot_id: honeypotIds.format(row.honeypot_id),
    campaign_id: row.campaign_id === null ? null : campaignIds.format(row.campaign_id),
    recipients: listOf(row.recipients),
    received_at: isoTime(row.received_at),
    size: row.size,
    subject: row.subject,
    from: row.from_address,
    from_name: row.from_name,
    to: listOf(row.to_addresses),
    cc: listOf(row.cc_addresses),
    reply_to: listOf(row.reply_to_addresses),
    message_id: row.header_message_id,
    sent_at: isoTime(row.sent_at),
    threat_score: row.threat_score,
    spam_score: row.spam_score,
    phishing_score: row.phishing_score,
    malware_score: row.malware_score,
    threat_type: row.threat_type,
    severity: row.severity,
    analysis: row.analysis,
    label: row.label,
    attachment_count: row.attachment_count,
    imported: row.imported === 1,
    envelope_from: row.envelope_from,
    source_ip: row.source_ip,
    source_port: row.source_port,
    helo: row.helo,
    tls: row.tls_version !== null,
    tls_version: row.tls_version,
    country: row.country,
    asn: row.asn,
    authentication: { spf: row.spf, dkim: row.dkim, dmarc: row.dmarc },
    created_at: isoTime(row.created_at),
    updated_at: isoTime(row.updated_at),
  };
}
