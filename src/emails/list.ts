import { sql } from "kysely";
import { honeypotIds } from "../honeypots/ids.ts";
import * as column from "../http/list/columns.ts";
import { defineList } from "../http/list/list.ts";
import { BadFilter } from "../http/list/operators.ts";
import { parseDateRange } from "../http/time.ts";
import { authenticationResults } from "../scoring/facts.ts";
import { severities, threatTypes } from "../scoring/verdict.ts";
import { matchExpression } from "../store/search.ts";
import { campaignIds, emailIds } from "./ids.ts";
import { EmailSummary, labels } from "./shapes.ts";
import { presentSummary, summaryRows } from "./summary.ts";

const MAX_SEARCH = 500;

const ofAnalysis = (name: string) => sql`(select ${sql.ref(name)} from analyses where message_id = emails.message_id)`;

function search(typed: string): column.Condition {
  if (typed.trim() === "") return sql`1`;
  if (typed.length > MAX_SEARCH) throw new BadFilter(`takes at most ${MAX_SEARCH} characters`);
  const expression = matchExpression(typed);
  if (expression === null) return sql`0`;
  return sql`emails.message_id in (select rowid from message_text where message_text match ${expression})`;
}

function receivedWithin(text: string): column.Condition {
  const range = parseDateRange(text);
  if (!range)
    throw new BadFilter("must be a period such as 24h or 7d, or START,END in ISO 8601 with the earlier first");
  return sql`received_at >= ${range.start} and received_at < ${range.end}`;
}

export const emailList = defineList({
  table: "emails",
  shape: EmailSummary,
  columns: {
    q: column.custom(
      'words in the subject, sender, text, file names or link hosts; "a phrase", prefix* and -not work',
      search,
    ),
    date_range: {
      ...column.custom("a period up to now such as 24h or 7d, or START,END in ISO 8601", receivedWithin),
      clustered: true,
    },
    id: column.id("emails.id", emailIds),
    honeypot_id: column.id("honeypot_id", honeypotIds),
    campaign_id: column.orNull(column.id("campaign_id", campaignIds)),
    recipients: column.several("recipients", column.address),
    received_at: column.time("received_at"),
    sent_at: column.orNull(column.time("sent_at")),
    size: column.number("size"),
    subject: column.text("subject"),
    from: column.address("from_address"),
    email: column.address("from_address"),
    from_name: column.text("from_name"),
    to: column.several(ofAnalysis("to_addresses"), column.address),
    cc: column.several(ofAnalysis("cc_addresses"), column.address),
    reply_to: column.several(ofAnalysis("reply_to_addresses"), column.address),
    message_id: column.text(ofAnalysis("header_message_id")),
    threat_score: column.number("threat_score"),
    spam_score: column.number("spam_score"),
    phishing_score: column.number("phishing_score"),
    malware_score: column.number("malware_score"),
    threat_type: column.choice("threat_type", threatTypes),
    severity: column.choice("severity", severities, "threat_score"),
    analysis: column.choice("analysis", ["complete", "partial"]),
    label: column.orNull(column.choice("label", labels)),
    attachment_count: column.number("attachment_count"),
    attachment_sha256: column.custom(
      "the SHA-256 of an attachment",
      (hash) => sql`emails.message_id in (select message_id from attachments where sha256 = ${hash.toLowerCase()})`,
    ),
    imported: column.boolean("imported"),
    envelope_from: column.address("envelope_from"),
    source_ip: column.text("source_ip"),
    source_port: column.number("source_port"),
    helo: column.text("helo"),
    tls: column.boolean(sql`(tls_version is not null)`),
    country: column.orNull(column.text("country")),
    asn: column.orNull(column.number("asn")),
    spf: column.choice("spf", authenticationResults),
    dkim: column.choice("dkim", authenticationResults),
    dmarc: column.choice("dmarc", authenticationResults),
    created_at: column.time("created_at"),
    updated_at: column.time("updated_at"),
  },
  rows: summaryRows,
  present: presentSummary,
});
