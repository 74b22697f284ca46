import { type Caller, corePermissions, type Permission, permissions, type Requirement } from "../http/caller.ts";

export const roles = ["admin", "analyst", "viewer"] as const;
export type Role = (typeof roles)[number];

/** The built-in account that owns keys which the CLI made for no user. */
export const SYSTEM_USER = 1;

const ofRole: Readonly<Record<Role, readonly Permission[]>> = {
  admin: permissions,
  analyst: permissions.filter((each) => each !== "admin" && each !== "webhooks:manage"),
  viewer: permissions.filter((each) => each.endsWith(":read")),
};

/** All that some granted permissions come to, cut down to what their owner's role allows now. */
export function effective(granted: readonly Permission[], role: Role): ReadonlySet<Requirement> {
  const held = new Set<Requirement>(ofRole[role].filter((each) => granted.includes(each) || granted.includes("admin")));
  if (corePermissions.every((each) => granted.includes(each)) && ofRole[role].includes("reports:write"))
    held.add("reports:write");
  if (corePermissions.every((each) => held.has(each))) held.add("keys:manage").add("account:manage");
  return held.add("authenticated").add("public");
}

/** A signed-in user holds all that their role allows. */
export function sessionCaller(
  user: { id: number; email: string; role: Role },
  family: number,
  ip: string | null,
): Caller {
  const held = new Set(effective(["admin"], user.role)).add("account:manage");
  return { via: "session", name: user.email, userId: user.id, keyId: null, family, ip, permissions: held };
}

function allPowerful(via: "cli" | "system", name: string): Caller {
  return { via, name, userId: SYSTEM_USER, keyId: null, ip: null, permissions: effective(["admin"], "admin") };
}

/** Whoever can run the CLI can open the database, so it holds every permission. */
export const cliCaller = allPowerful("cli", "cli");

/** Sundew acting by itself. */
export const systemCaller = allPowerful("system", "system");
