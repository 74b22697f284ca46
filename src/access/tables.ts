import type { Generated } from "kysely";
import type { Caller } from "../http/caller.ts";
import type { Role } from "./permissions.ts";
import type { Plan } from "./plans.ts";

declare module "../store/tables.ts" {
  interface Tables {
    users: {
      id: Generated<number>;
      email: string;
      name: string;
      role: Role;
      timezone: string;
      created_at: number;
      updated_at: number;
      last_login_at: number | null;
    };
    api_keys: {
      id: Generated<number>;
      user_id: number;
      name: string;
      secret_sha256: Uint8Array;
      prefix: string;
      permissions: string;
      plan: Plan;
      per_minute: number;
      per_hour: number;
      per_day: number;
      created_at: number;
      updated_at: number;
      last_used_at: number | null;
      expires_at: number | null;
    };
    key_usage: { key_id: number; quota: string; ends_at: number; calls: number };
    tokens: {
      id: Generated<number>;
      secret_sha256: Uint8Array;
      /** A `cookie` is a refresh token that only a cookie can present. */
      kind: "link" | "mailed_link" | "access" | "refresh" | "cookie";
      user_id: number;
      family: number | null;
      created_at: number;
      expires_at: number;
      spent_at: number | null;
    };
    audit_log: {
      id: Generated<number>;
      created_at: number;
      via: Caller["via"];
      actor: string;
      user_id: number | null;
      key_id: number | null;
      ip: string | null;
      action: string;
      target: string | null;
      details: string;
    };
  }
}
