// Decides who is calling. Each call reads its key or token afresh, so what the CLI revokes stops working at once.
import { Failure } from "../config/failure.ts";
import type { Log } from "../config/log.ts";
import type { Caller, Permission } from "../http/caller.ts";
import type { Gate, Visit } from "../http/gate.ts";
import { db, prepared } from "../store/sql.ts";
import type { Store } from "../store/store.ts";
import type { KeyLimits } from "./key-limits.ts";
import { effective, sessionCaller } from "./permissions.ts";
import { hashOf } from "./secrets.ts";
import type { Throttle } from "./throttle.ts";
import { findToken, isToken } from "./tokens.ts";

interface Needs {
  readonly store: Store;
  readonly log: Log;
  readonly limits: KeyLimits;
  /** Asked only after a secret has failed: behind a proxy or Docker, good and bad clients share one address. */
  readonly failures: Throttle;
}

const LAST_USED_GRAIN_MS = 60_000;

const keyBySecret = prepared<{ hash: Uint8Array }>()(($) =>
  db
    .selectFrom("api_keys")
    .innerJoin("users", "users.id", "user_id")
    .selectAll("api_keys")
    .select("role")
    .where("secret_sha256", "=", $.hash),
);

export function createGate({ store, log, limits, failures }: Needs): Gate {
  const useNotedAt = new Map<number, number>();

  function refuse(ip: string, message: string): never {
    failures(ip);
    throw new Failure("unauthorized", message);
  }

  function bySession(secret: string, { ip }: Visit, now: number): Caller {
    const token = findToken(store, secret);
    if (token?.kind !== "access" || token.family === null) {
      refuse(ip, "That is no access token, or its sign-in has ended. Sign in again.");
    }
    if (token.expires_at <= now) throw new Failure("unauthorized", "That access token has expired. Refresh it.");
    return sessionCaller({ ...token, id: token.user_id }, token.family, ip);
  }

  function byKey(secret: string, visit: Visit, now: number): Caller {
    const { ip, operation } = visit;
    const key = store.get(keyBySecret({ hash: hashOf(secret) }));
    if (!key) refuse(ip, "That API key is unknown or has been revoked.");
    if (key.expires_at !== null && key.expires_at <= now) refuse(ip, "That API key has expired.");
    noteUse(key.id, now);
    const permissions = effective(JSON.parse(key.permissions) as Permission[], key.role);
    if (permissions.has(operation.permission)) limits.count(key, visit, now);
    return { via: "key", name: key.name, userId: key.user_id, keyId: key.id, ip, permissions };
  }

  function noteUse(id: number, now: number): void {
    if (Math.abs(now - (useNotedAt.get(id) ?? 0)) < LAST_USED_GRAIN_MS) return;
    useNotedAt.set(id, now);
    store
      .write((tx) => tx.run(db.updateTable("api_keys").set({ last_used_at: now }).where("id", "=", id)))
      .catch((error: unknown) => log.warn({ err: error }, "cannot note a key's use"));
  }

  return (visit) => {
    const { operation, secret, ip } = visit;
    if (operation.permission === "public") {
      return { via: "anonymous", name: "", userId: null, keyId: null, ip, permissions: new Set(["public"]) };
    }
    if (!secret) throw new Failure("unauthorized", "Send an API key, as the header Authorization: Bearer KEY.");
    return (isToken(secret) ? bySession : byKey)(secret, visit, Date.now());
  };
}
