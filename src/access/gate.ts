import { Failure } from "../config/failure.ts";
import type { Log } from "../config/log.ts";
import type { Permission } from "../http/caller.ts";
import type { Gate } from "../http/gate.ts";
import { db, prepared } from "../store/sql.ts";
import type { Store } from "../store/store.ts";
import { effective } from "./permissions.ts";
import { hashOf } from "./secrets.ts";

const LAST_USED_GRAIN_MS = 60_000;

const keyBySecret = prepared<{ hash: Uint8Array }>()(($) =>
  db
    .selectFrom("api_keys")
    .innerJoin("users", "users.id", "user_id")
    .selectAll("api_keys")
    .select("role")
    .where("secret_sha256", "=", $.hash),
);

/** Each call reads its key afresh, so what the CLI revokes stops working at once. */
export function createGate({ store, log }: { readonly store: Store; readonly log: Log }): Gate {
  return ({ operation, secret, ip }) => {
    if (operation.permission === "public") {
      return { via: "anonymous", name: "", userId: null, keyId: null, ip, permissions: new Set(["public"]) };
    }
    if (!secret) throw new Failure("unauthorized", "Send an API key, as the header Authorization: Bearer KEY.");
    const key = store.get(keyBySecret({ hash: hashOf(secret) }));
    const now = Date.now();
    if (!key) throw new Failure("unauthorized", "That API key is unknown or has been revoked.");
    if (key.expires_at !== null && key.expires_at <= now)
      throw new Failure("unauthorized", "That API key has expired.");
    if (now - (key.last_used_at ?? 0) > LAST_USED_GRAIN_MS) {
      store
        .write((tx) => tx.run(db.updateTable("api_keys").set({ last_used_at: now }).where("id", "=", key.id)))
        .catch((error: unknown) => log.warn({ err: error }, "cannot note a key's use"));
    }
    const permissions = effective(JSON.parse(key.permissions) as Permission[], key.role);
    return { via: "key", name: key.name, userId: key.user_id, keyId: key.id, ip, permissions };
  };
}
