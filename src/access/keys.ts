// API keys. No caller makes, changes, regenerates or removes a key that is stronger than itself.
import { Failure, invalid, notFound } from "../config/failure.ts";
import type { Caller, Permission } from "../http/caller.ts";
import type { Reader } from "../store/connection.ts";
import { db } from "../store/sql.ts";
import type { Transaction } from "../store/writer.ts";
import { audit } from "./audit.ts";
import { keyIds, userIds } from "./ids.ts";
import { type ApiKey, type IssuedKey, type KeyChanges, type KeyRow, type NewKey, presentKey } from "./key-shapes.ts";
import { effective, type Role } from "./permissions.ts";
import { limitsOfPlan, plans, windows } from "./plans.ts";
import { hashOf, newSecret } from "./secrets.ts";
import { readUser } from "./users.ts";

type Terms = Pick<KeyRow, "name" | "permissions" | "plan" | "per_minute" | "per_hour" | "per_day" | "expires_at">;

const unlimited = { plan: "enterprise", ...limitsOfPlan.enterprise, expires_at: null } as const;

export function createKey(tx: Transaction, caller: Caller, { user_id, ...given }: NewKey): IssuedKey {
  const owner = user_id === undefined ? caller.userId : userIds.parse(user_id);
  if (owner !== caller.userId && !caller.permissions.has("admin")) {
    throw new Failure("forbidden", "Only an admin can make a key for another user.", { field: "user_id" });
  }
  const role = roleOf(tx, owner);
  if (!role) throw invalid("user_id", user_id, "names no user.");
  const { plan, per_minute, per_hour, per_day, expires_at } = ceilingOf(tx, caller);
  const inherited = { name: "", permissions: "[]", plan, per_minute, per_hour, per_day, expires_at };
  const terms = withChanges(inherited, given);
  requireWithinReach(tx, caller, terms);
  requireWithinRole(role, given.permissions);

  const { key, ...secret } = issueSecret();
  const now = Date.now();
  const id = tx.insert("api_keys", { user_id: Number(owner), ...terms, ...secret, created_at: now, updated_at: now });
  audit(tx, caller, "key.created", keyIds.format(id), { ...given, user_id });
  return { ...getKey(tx, caller, keyIds.format(id)), key };
}

export function getKey(reader: Reader, caller: Caller, id: string): ApiKey {
  return presentKey(visibleKey(reader, caller, id));
}

export function updateKey(tx: Transaction, caller: Caller, id: string, changes: KeyChanges): ApiKey {
  const row = changeableKey(tx, caller, id);
  const terms = withChanges(row, changes);
  requireWithinReach(tx, caller, terms);
  requireWithinRole(readUser(tx, row.user_id).role, changes.permissions ?? []);
  save(tx, row.id, terms);
  audit(tx, caller, "key.updated", id, changes);
  return getKey(tx, caller, id);
}

export function regenerateKey(tx: Transaction, caller: Caller, id: string): IssuedKey {
  const row = changeableKey(tx, caller, id);
  const { key, ...secret } = issueSecret();
  save(tx, row.id, secret);
  audit(tx, caller, "key.regenerated", id, { name: row.name });
  return { ...getKey(tx, caller, id), key };
}

export function revokeKey(tx: Transaction, caller: Caller, id: string): void {
  const row = changeableKey(tx, caller, id);
  tx.run(db.deleteFrom("api_keys").where("id", "=", row.id));
  audit(tx, caller, "key.revoked", id, { name: row.name });
}

function issueSecret() {
  const key = newSecret("sdw");
  return { key, secret_sha256: hashOf(key), prefix: key.slice(0, 10) };
}

function save(tx: Transaction, id: number, values: Partial<KeyRow>): void {
  tx.run(
    db
      .updateTable("api_keys")
      .set({ ...values, updated_at: Date.now() })
      .where("id", "=", id),
  );
}

function findKey(reader: Reader, id: number | null): KeyRow | undefined {
  return reader.get(db.selectFrom("api_keys").selectAll().where("id", "=", id));
}

function visibleKey(reader: Reader, caller: Caller, id: string): KeyRow {
  const row = findKey(reader, keyIds.require(id));
  if (row && (row.user_id === caller.userId || caller.permissions.has("admin"))) return row;
  throw notFound(keyIds.noun, id);
}

function changeableKey(reader: Reader, caller: Caller, id: string): KeyRow {
  const row = visibleKey(reader, caller, id);
  requireWithinReach(reader, caller, row);
  return row;
}

function withChanges(terms: Terms, { name, permissions, plan, rate_limit, expires_at }: KeyChanges): Terms {
  const expiry = typeof expires_at === "string" ? Date.parse(expires_at) : expires_at;
  if (typeof expiry === "number" && !(expiry > Date.now())) {
    throw invalid("expires_at", expires_at, "must be in the future.");
  }
  const { per_minute, per_hour, per_day } = { ...(plan ? limitsOfPlan[plan] : terms), ...rate_limit };
  return {
    name: name ?? terms.name,
    permissions: permissions ? JSON.stringify([...new Set(permissions)]) : terms.permissions,
    plan: plan ?? terms.plan,
    per_minute,
    per_hour,
    per_day,
    expires_at: expiry === undefined ? terms.expires_at : expiry,
  };
}

/** An admin sets any limits. Another key can pass on no more than its own. */
function ceilingOf(reader: Reader, caller: Caller): Omit<Terms, "name" | "permissions"> {
  return (caller.permissions.has("admin") ? undefined : findKey(reader, caller.keyId)) ?? unlimited;
}

function requireWithinReach(reader: Reader, caller: Caller, terms: Terms): void {
  const refuse = (field: string, what: string) =>
    new Failure("forbidden", `That key would have more than the caller has: ${what}.`, { field });
  const beyond = (JSON.parse(terms.permissions) as Permission[]).filter((each) => !caller.permissions.has(each));
  if (beyond.length > 0) throw refuse("permissions", beyond.join(", "));

  const ceiling = ceilingOf(reader, caller);
  const exceeds = (value: number | null, most: number | null) => (value || Infinity) > (most || Infinity);
  if (plans.indexOf(terms.plan) > plans.indexOf(ceiling.plan)) throw refuse("plan", `the ${terms.plan} plan`);
  if (windows.some((each) => exceeds(terms[each], ceiling[each]))) throw refuse("rate_limit", "a higher rate limit");
  if (exceeds(terms.expires_at, ceiling.expires_at)) throw refuse("expires_at", "a later expiry");
}

function roleOf(reader: Reader, userId: number | null): Role | undefined {
  return reader.get(db.selectFrom("users").select("role").where("id", "=", userId))?.role;
}

function requireWithinRole(role: Role, granted: readonly Permission[]): void {
  const held = effective(granted, role);
  const beyond = granted.filter((each) => !held.has(each));
  if (beyond.length === 0) return;
  throw invalid("permissions", beyond, `can't include ${beyond.join(", ")}: the key's owner has the role ${role}.`);
}
