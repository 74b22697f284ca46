import type { Caller } from "../http/caller.ts";
import type { Transaction } from "../store/writer.ts";

/**
 * Notes a change in the transaction that makes it. `action` is a noun and a verb, as in `honeypot.created`, and
 * `target` is the public id. `details` must hold no secret.
 */
export function audit(tx: Transaction, caller: Caller, action: string, target: string | null, details = {}): void {
  tx.insert("audit_log", {
    created_at: Date.now(),
    via: caller.via,
    actor: caller.name,
    user_id: caller.userId,
    key_id: caller.keyId,
    ip: caller.ip,
    action,
    target,
    details: JSON.stringify(details),
  });
}
