import type { Generated, Selectable } from "kysely";
import type { Tables } from "../store/tables.ts";

export const statuses = ["active", "inactive", "pending", "suspended"] as const;
export type Status = (typeof statuses)[number];

declare module "../store/tables.ts" {
  interface Tables {
    honeypots: {
      id: Generated<number>;
      email_address: string;
      local_part: string;
      domain: string;
      purpose: string;
      description: string | null;
      category: string | null;
      priority: string | null;
      tags: string;
      alerts_enabled: number;
      threat_threshold: number;
      status: Status;
      given_to: string | null;
      expected_senders: string;
      created_at: number;
      updated_at: number;
    };
  }
}

export type HoneypotRow = Selectable<Tables["honeypots"]>;
