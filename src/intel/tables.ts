import type { Generated, Selectable } from "kysely";
import type { Tables } from "../store/tables.ts";

export const campaignStatuses = ["new", "investigating", "resolved", "ignored"] as const;
export type CampaignStatus = (typeof campaignStatuses)[number];

export const indicatorTypes = ["ip", "sender", "domain", "url", "hash"] as const;
export type IndicatorType = (typeof indicatorTypes)[number];

/** A sender's address is too easily forged to be blocked. */
export const feedTypes = ["ip", "domain", "url", "hash"] as const;
export type FeedType = (typeof feedTypes)[number];

export const evidenceReasons = ["source", "sender", "lookalike", "link", "file"] as const;
export type EvidenceReason = (typeof evidenceReasons)[number];

export const leakStatuses = ["open", "acknowledged", "dismissed"] as const;
export type LeakStatus = (typeof leakStatuses)[number];

export const leakReasons = ["stranger", "forged", "canary"] as const;
export type LeakReason = (typeof leakReasons)[number];

interface Seen {
  first_seen: number;
  last_seen: number;
  email_count: number;
}

interface Listed {
  id: Generated<number>;
  created_at: number;
  updated_at: number;
}

declare module "../store/tables.ts" {
  interface Tables {
    campaigns: Listed &
      Seen & {
        seed_id: number;
        subject: string;
        status: CampaignStatus;
        notes: string | null;
        message_count: number;
        malware: number;
        phishing: number;
        spam: number;
        announced: number;
      };
    seeds: { id: Generated<number>; message_id: number; campaign_id: number | null; fingerprint: Uint8Array };
    indicators: Listed &
      Seen & { key: number; type: IndicatorType; value: string; message_count: number; threat_count: number };
    sightings: { rowid: number; keys: string };
    message_indicators: { message_id: number; threat: number; suspects: string; bystanders: string };
    evidence: {
      indicator_id: number;
      message_id: number;
      received_at: number;
      recorded_at: number;
      identity: number;
      sender: string;
      reason: EvidenceReason;
    };
    blocks: Listed & {
      type: FeedType;
      value: string;
      note: string | null;
      campaign_id: number | null;
      created_by: string;
      expires_at: number;
    };
    allowlist: Omit<Listed, "updated_at"> & { type: FeedType; value: string; note: string | null; created_by: string };
    feed_changes: { added: number; revised: number; namespace: Uint8Array };
    leaks: Listed &
      Seen & {
        honeypot_id: number;
        email_address: string;
        given_to: string | null;
        status: LeakStatus;
        notes: string | null;
        announced: number;
        sender_count: number;
      };
    leak_senders: Seen & {
      id: Generated<number>;
      leak_id: number;
      sender: string;
      reason: LeakReason;
      first_email_id: number | null;
      evidence: string | null;
    };
    leak_emails: { email_id: number; sender_id: number; received_at: number };
    volumes: { honeypot_id: number; since: number; count: number; usual: number; hours: number; bursting: number };
    harvests: { source: string; last_seen: number };
  }
}

export type CampaignRow = Selectable<Tables["campaigns"]>;
export type IndicatorRow = Selectable<Tables["indicators"]>;
export type LeakRow = Selectable<Tables["leaks"]>;
export type LeakSenderRow = Selectable<Tables["leak_senders"]>;
export type BlockRow = Selectable<Tables["blocks"]>;
export type AllowanceRow = Selectable<Tables["allowlist"]>;
