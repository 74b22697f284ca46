import { Failure, invalid } from "../config/failure.ts";
import type { Caller } from "../http/caller.ts";
import type { Reader } from "../store/connection.ts";
import { db } from "../store/sql.ts";
import type { Transaction } from "../store/writer.ts";
import { audit } from "./audit.ts";
import { userIds } from "./ids.ts";
import type { Role } from "./permissions.ts";

export function findUserByEmail(reader: Reader, email: string) {
  return reader.get(db.selectFrom("users").selectAll().where("email", "=", email.trim()));
}

export function createUser(tx: Transaction, caller: Caller, { email, role }: { email: string; role: Role }) {
  if (!/^[^\s@]+@[^\s@]+$/.test(email)) throw invalid("email", email, "must be an email address.");
  if (findUserByEmail(tx, email)) throw new Failure("conflict", `${email} is already a user.`, { field: "email" });
  const now = Date.now();
  const id = tx.insert("users", { email, name: "", role, timezone: "UTC", created_at: now, updated_at: now });
  audit(tx, caller, "user.created", userIds.format(id), { email, role });
  return { id: userIds.format(id), email };
}
