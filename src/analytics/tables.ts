import type { EmailRow } from "../pipeline/tables.ts";

export const countedColumns = ["received_at", "id", "honeypot_id", "country", "threat_type", "threat_score"] as const;

/** All of an email that the counts depend on. */
export type Counted = Pick<EmailRow, (typeof countedColumns)[number]>;

declare module "../store/tables.ts" {
  interface Tables {
    counts: {
      dimension: string;
      minutes: number;
      start: number;
      key: string;
      emails: number;
      malware: number;
      phishing: number;
      spam: number;
      score_sum: number;
    };
    honeypot_counts: { minutes: number; start: number; page: number; counters: Uint8Array };
    expired_emails: Counted;
  }
}
