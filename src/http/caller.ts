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

/** Together these give the whole of the core API, with schedules and the owner's keys and account. */
export const corePermissions: readonly Permission[] = [
  "emails:read",
  "emails:write",
  "honeypots:read",
  "honeypots:write",
  "reports:read",
  "webhooks:manage",
];

const wholeCore = `admin, or all of ${corePermissions.join(", ")}`;

/** Requirements that are never granted by name. */
const implied = {
  "keys:manage": wholeCore,
  "account:manage": `a signed-in user, or a key with ${wholeCore}`,
  authenticated: "any key or access token",
  public: "no credentials",
} as const;

/** What a route asks for. */
export type Requirement = Permission | keyof typeof implied;

/** Completes "This call needs …". */
export function describeRequirement(requirement: Requirement): string {
  return requirement in implied ? implied[requirement as keyof typeof implied] : `the permission ${requirement}`;
}

export const ways = ["key", "session", "cli", "system", "anonymous"] as const;

/** Who is acting, through the API or the CLI. */
export interface Caller {
  readonly via: (typeof ways)[number];
  /** A key's name or a user's address, for the audit log. */
  readonly name: string;
  readonly userId: number | null;
  readonly keyId: number | null;
  /** The sign-in that a session's tokens belong to. */
  readonly family?: number;
  readonly ip: string | null;
  /** All that the caller holds, implied permissions included. */
  readonly permissions: ReadonlySet<Requirement>;
}
