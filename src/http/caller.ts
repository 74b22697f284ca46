export const permissions = [
  "honeypots:read",
  "honeypots:write",
  "emails:read",
  "emails:write",
  "reports:read",
  "reports:write",
  "webhooks:manage",
  "feeds:read",
  "metrics:read",
  "admin",
] as const;
export type Permission = (typeof permissions)[number];

/** What a route asks for. `keys:manage` is never granted by name: it comes with `admin` or with six other permissions. */
export type Requirement = Permission | "keys:manage" | "authenticated" | "public";

/** Who is acting, through the API or the CLI. */
export interface Caller {
  readonly via: "key" | "session" | "cli" | "system" | "anonymous";
  /** A key's name or a user's address, for the audit log. */
  readonly name: string;
  readonly userId: number | null;
  readonly keyId: number | null;
  readonly ip: string | null;
  /** All that the caller holds, implied permissions included. */
  readonly permissions: ReadonlySet<Requirement>;
}
