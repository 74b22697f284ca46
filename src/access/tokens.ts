// The secrets of signing in. Only their hashes are stored.
import type { Reader } from "../store/connection.ts";
import { inSlices } from "../store/slices.ts";
import { db, prepared } from "../store/sql.ts";
import type { Store } from "../store/store.ts";
import type { Tables } from "../store/tables.ts";
import type { Transaction } from "../store/writer.ts";
import { hashOf, newSecret } from "./secrets.ts";

export type TokenKind = Tables["tokens"]["kind"];

const PREFIX = "sdt";
export const MINUTE = 60_000;
export const DAY = 24 * 60 * MINUTE;

export const lifetimeOf: Readonly<Record<TokenKind, number>> = {
  link: 15 * MINUTE,
  mailed_link: 15 * MINUTE,
  access: 15 * MINUTE,
  refresh: 30 * DAY,
  cookie: 30 * DAY,
};

/** Tells a token from an API key. */
export function isToken(secret: string): boolean {
  return secret.startsWith(`${PREFIX}_`);
}

export function issueToken(tx: Transaction, kind: TokenKind, user_id: number, family: number | null, now: number) {
  const secret = newSecret(PREFIX);
  const expires_at = now + lifetimeOf[kind];
  const id = tx.insert("tokens", { secret_sha256: hashOf(secret), kind, user_id, family, created_at: now, expires_at });
  return { id, secret, expires_at };
}

const bySecret = prepared<{ hash: Uint8Array }>()(($) =>
  db
    .selectFrom("tokens")
    .innerJoin("users", "users.id", "user_id")
    .selectAll("tokens")
    .select(["email", "role"])
    .where("secret_sha256", "=", $.hash),
);

/** With its user's address and current role. It may be expired or spent. */
export function findToken(reader: Reader, secret: string) {
  return reader.get(bySecret({ hash: hashOf(secret) }));
}

/** A token outlives its expiry by a day: mailed links are counted for that long. */
export async function pruneTokens(store: Store, now = Date.now()): Promise<void> {
  const stale = db
    .selectFrom("tokens")
    .select("id")
    .where("expires_at", "<", now - DAY);
  if (!store.get(stale.limit(1))) return;
  await inSlices(store, (tx, size) => tx.run(db.deleteFrom("tokens").where("id", "in", stale.limit(size))) === size);
}
