// What reports ask of the emails themselves. Each query takes the report's period and filter.
import { type RawBuilder, sql } from "kysely";
import { emailsIn, type Filter } from "../../analytics/filter.ts";
import type { Span } from "../../http/time.ts";
import type { AuthenticationResult } from "../../scoring/facts.ts";
import { type Category, severityFloors, THREAT } from "../../scoring/verdict.ts";
import { db } from "../../store/sql.ts";

/** The most rows of a ranking. A page shows fewer. */
export const RANKED = 100;

export interface Kinds extends Record<"spf" | "dkim" | "dmarc", AuthenticationResult> {
  readonly emails: number;
  readonly bytes: number;
  readonly captured: number;
  readonly encrypted: number;
  readonly with_files: number;
  readonly partial: number;
  readonly threats: number;
}

export interface Lure {
  readonly threat_type: Category;
  readonly threat_score: number;
  readonly emails: number;
  readonly honeypots: number;
  readonly first_seen: number;
  readonly last_seen: number;
  /** The rest are of its first email. */
  readonly subject: string;
  readonly id: number;
  readonly from_address: string;
  readonly source_ip: string | null;
}

export interface Sender {
  readonly name: string;
  readonly emails: number;
  readonly threats: number;
  readonly honeypots: number;
  readonly country: string | null;
  readonly last_seen: number;
  /** How many there are in the whole ranking. */
  readonly senders: number;
}

export interface MalwareFile {
  readonly sha256: string;
  readonly filename: string | null;
  readonly type: string;
  readonly size: number;
  readonly emails: number;
}

export function queriesFor(span: Span, filter: Filter) {
  const emails = emailsIn(span, filter);
  const isThreat = sql`+threat_score >= ${THREAT}`;
  const isMalware = sql`+threat_type = 'malware'`;

  /** Threats of one type in one campaign, or else with one subject: the most severe first, and then the most frequent. */
  const lures = (condition: RawBuilder<unknown>) =>
    sql<Lure>`
      select lures.*, subject, from_address, source_ip from (
        select threat_type, max(threat_score) as threat_score, count(*) as emails,
          count(distinct honeypot_id) as honeypots, min(received_at) as first_seen, max(received_at) as last_seen,
          min(id) as id, (threat_type != 'spam') + (max(threat_score) >= ${severityFloors.critical}) + (max(threat_score) >= ${severityFloors.high}) as rank
        from ${emails} and ${condition} group by coalesce(campaign_id, subject), +threat_type
        order by rank desc, emails desc, threat_score desc, id limit ${RANKED}
      ) as lures cross join emails using (id) order by rank desc, lures.emails desc, lures.threat_score desc, id`.compile(
      db,
    );

  const senders = (name: RawBuilder<unknown>) =>
    sql<Sender>`
      select ${name} as name, count(*) as emails, sum(${isThreat}) as threats, count(distinct honeypot_id) as honeypots,
        max(country) as country, max(received_at) as last_seen, count(*) over () as senders
      from ${emails} and ${name} != '' group by 1 order by threats desc, emails desc, name limit ${RANKED}`.compile(db);

  return {
    /** By the results of sender checks. */
    kinds: sql<Kinds>`
      select spf, dkim, dmarc, count(*) as emails, sum(size) as bytes, sum(not imported) as captured,
        count(tls_version) as encrypted, sum(attachment_count > 0) as with_files, sum(analysis = 'partial') as partial,
        sum(${isThreat}) as threats
      from ${emails} group by spf, dkim, dmarc`.compile(db),
    /** Emails from senders who should not know the address, by honeypot. */
    leaked: sql<{ honeypot: number; emails: number }>`
      select honeypot_id as honeypot, count(*) as emails
      from ${emails} and exists (select 1 from leak_emails where email_id = emails.id) group by +honeypot_id`.compile(
      db,
    ),
    threats: lures(isThreat),
    malware: lures(isMalware),
    domains: senders(sql`lower(substr(from_address, nullif(instr(from_address, '@'), 0) + 1))`),
    addresses: senders(sql`lower(from_address)`),
    sources: senders(sql`+source_ip`),
    files: sql<MalwareFile>`
      select sha256, min(filename) as filename, min(coalesce(detected_type, content_type)) as type, max(size) as size,
        count(distinct id) as emails
      from (select id, message_id from ${emails} and ${isMalware}) cross join attachments using (message_id)
      where not inline group by +sha256 order by emails desc, sha256 limit ${RANKED}`.compile(db),
  };
}
