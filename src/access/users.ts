// Users. Once there is an admin who can sign in, there always is one.
import { Failure, invalid, notFound } from "../config/failure.ts";
import type { Caller } from "../http/caller.ts";
import type { Reader } from "../store/connection.ts";
import { db } from "../store/sql.ts";
import type { Transaction } from "../store/writer.ts";
import { audit } from "./audit.ts";
import { userIds } from "./ids.ts";
import { SYSTEM_USER } from "./permissions.ts";
import {
  ADDRESS_PATTERN,
  MAX_ADDRESS,
  type NewUser,
  presentUser,
  type User,
  type UserChanges,
  type UserRow,
} from "./user-shapes.ts";

export function findUserByEmail(reader: Reader, email: string): UserRow | undefined {
  return reader.get(db.selectFrom("users").selectAll().where("email", "=", email.trim()));
}

export function requireUserByEmail(reader: Reader, email: string): UserRow {
  const row = findUserByEmail(reader, email);
  if (row) return row;
  throw new Failure("not_found", `${email} is not a user. Add them with \`sundew users add\`.`);
}

export function readUser(reader: Reader, id: number): User {
  return presentUser(rowOf(reader, id));
}

export function getUser(reader: Reader, caller: Caller, id: string): User {
  return presentUser(reachableUser(reader, caller, id));
}

export function createUser(tx: Transaction, caller: Caller, given: NewUser): User {
  const { email, role, name = "", timezone = "UTC" } = given;
  requireFreeAddress(tx, email);
  requireTimeZone(timezone);
  const now = Date.now();
  const id = tx.insert("users", { email, name, role, timezone, created_at: now, updated_at: now });
  audit(tx, caller, "user.created", userIds.format(id), { email, role });
  return readUser(tx, id);
}

export function updateUser(tx: Transaction, caller: Caller, id: string, changes: UserChanges): User {
  const row = reachableUser(tx, caller, id);
  const { email, role, name, timezone } = { ...row, ...changes };
  if (email !== row.email || role !== row.role) requireOrdinary(row, "be given another address or role");
  if (role !== row.role) requireAnotherAdmin(tx, row);
  if (timezone !== row.timezone) requireTimeZone(timezone);
  if (findUserByEmail(tx, email)?.id !== row.id) {
    requireFreeAddress(tx, email);
    // Whoever reads the old mailbox is no longer this user.
    tx.run(db.deleteFrom("tokens").where("user_id", "=", row.id));
  }
  tx.run(db.updateTable("users").set({ email, role, name, timezone, updated_at: Date.now() }).where("id", "=", row.id));
  audit(tx, caller, "user.updated", id, changes);
  return readUser(tx, row.id);
}

/** Their keys and tokens go with them. */
export function removeUser(tx: Transaction, caller: Caller, id: string): void {
  const row = reachableUser(tx, caller, id);
  requireOrdinary(row, "be removed");
  requireAnotherAdmin(tx, row);
  const keys_revoked = tx.run(db.deleteFrom("api_keys").where("user_id", "=", row.id));
  tx.run(db.deleteFrom("users").where("id", "=", row.id));
  audit(tx, caller, "user.removed", id, { email: row.email, keys_revoked });
}

function rowOf(reader: Reader, id: number): UserRow {
  const row = reader.get(db.selectFrom("users").selectAll().where("id", "=", id));
  if (row) return row;
  throw notFound(userIds.noun, userIds.format(id));
}

/** Refuses before it looks, so that only an admin learns which ids exist. */
function reachableUser(reader: Reader, caller: Caller, id: string): UserRow {
  const wanted = userIds.require(id);
  if (wanted === caller.userId || caller.permissions.has("admin")) return rowOf(reader, wanted);
  throw new Failure("forbidden", "Another user's account needs the permission admin.", { required: "admin" });
}

function requireOrdinary(row: UserRow, change: string): void {
  if (row.id === SYSTEM_USER) throw new Failure("conflict", `The built-in system account can't ${change}.`);
}

function requireAnotherAdmin(reader: Reader, row: UserRow): void {
  const others = db.selectFrom("users").select("id").where("role", "=", "admin");
  if (row.role !== "admin" || reader.get(others.where("id", "not in", [row.id, SYSTEM_USER]))) return;
  throw new Failure("conflict", `${row.email} is the last admin. Make another user an admin first.`);
}

function requireFreeAddress(reader: Reader, email: string): void {
  if (email.length > MAX_ADDRESS || !new RegExp(ADDRESS_PATTERN).test(email)) {
    throw invalid("email", email, "must be an email address.");
  }
  if (findUserByEmail(reader, email)) throw new Failure("conflict", `${email} is already a user.`, { field: "email" });
}

function requireTimeZone(timeZone: string): void {
  try {
    new Intl.DateTimeFormat("en", { timeZone });
  } catch {
    throw invalid("timezone", timeZone, "must be an IANA time zone, such as Europe/Berlin.");
  }
}
