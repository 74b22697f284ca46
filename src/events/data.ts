import type { Severity, ThreatType } from "../scoring/verdict.ts";
import type { Payload } from "./payload.ts";

/** Those of an email's list fields that chat messages and CEF show. */
export interface EmailData {
  readonly id: string;
  readonly honeypot_id: string;
  readonly campaign_id: string | null;
  readonly recipients: readonly string[];
  readonly subject: string;
  readonly from: string;
  readonly from_name: string;
  readonly size: number;
  readonly threat_type: ThreatType;
  readonly threat_score: number;
  readonly severity: Severity;
  readonly attachment_count: number;
  readonly source_ip: string | null;
  readonly source_port: number | null;
  readonly country: string | null;
}

/** What patterns, warnings and tests have in common. */
export interface NoticeData {
  readonly kind: string;
  readonly summary: string;
  readonly honeypot_id?: string | null;
  readonly campaign_id?: string | null;
  readonly leak_id?: string;
}

export function emailIn({ type, data }: Payload): EmailData | null {
  return type === "email.received" || type === "threat.detected" ? (JSON.parse(data) as EmailData) : null;
}

export function noticeIn({ data }: Payload): NoticeData {
  return JSON.parse(data) as NoticeData;
}
