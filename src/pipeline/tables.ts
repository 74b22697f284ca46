import type { Generated, Selectable } from "kysely";
import type { Antivirus, AuthenticationResult } from "../scoring/facts.ts";
import type { Category, Severity, ThreatType } from "../scoring/verdict.ts";
import type { Tables } from "../store/tables.ts";

/** The admin's own verdict. */
export type Label = Category | "clean";

declare module "../store/tables.ts" {
  interface Tables {
    messages: {
      id: Generated<number>;
      received_at: number;
      stored_at: number;
      size: number;
      sha256: Uint8Array;
      envelope: string | null;
    };
    raw_messages: { message_id: number; brotli: Uint8Array };
    queue: { message_id: number; network: string; turn: number; attempts: number; honeypots: string };
    analyses: {
      message_id: number;
      antivirus: Antivirus["status"];
      header_message_id: string | null;
      to_addresses: string;
      cc_addresses: string;
      reply_to_addresses: string;
      details: Uint8Array;
    };
    attachments: {
      message_id: number;
      position: number;
      filename: string | null;
      content_type: string;
      detected_type: string | null;
      size: number;
      sha256: string;
      inline: number;
    };
    message_text: { rowid: number; text: string };
    emails: {
      id: Generated<number>;
      message_id: number;
      honeypot_id: number;
      campaign_id: number | null;
      received_at: number;
      created_at: number;
      updated_at: number;
      sent_at: number | null;
      size: number;
      imported: number;
      threat_score: number;
      spam_score: number;
      phishing_score: number;
      malware_score: number;
      threat_type: ThreatType;
      severity: Severity;
      analysis: "complete" | "partial";
      label: Label | null;
      attachment_count: number;
      country: string | null;
      asn: number | null;
      spf: AuthenticationResult;
      dkim: AuthenticationResult;
      dmarc: AuthenticationResult;
      source_ip: string | null;
      source_port: number | null;
      tls_version: string | null;
      helo: string | null;
      envelope_from: string | null;
      from_address: string;
      from_name: string;
      subject: string;
      recipients: string;
    };
  }
}

export type EmailRow = Selectable<Tables["emails"]>;
