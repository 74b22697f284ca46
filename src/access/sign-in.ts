// Signing in. A link is spent once and begins a family of tokens. Each refresh spends the family's refresh token and
// issues the next, so a spent one that comes back is a copy, and ends the family (RFC 9700 §4.14.2).
import { Failure } from "../config/failure.ts";
import type { Caller } from "../http/caller.ts";
import { isoTime } from "../http/shapes.ts";
import { db } from "../store/sql.ts";
import type { Transaction } from "../store/writer.ts";
import { audit } from "./audit.ts";
import { userIds } from "./ids.ts";
import { SYSTEM_USER, sessionCaller } from "./permissions.ts";
import { findToken, issueToken, lifetimeOf } from "./tokens.ts";
import type { User } from "./user-shapes.ts";
import { readUser, requireUserByEmail } from "./users.ts";

/** How the refresh token travels. One that was issued for a cookie works in no other way. */
export type Carrier = "refresh" | "cookie";

export interface Attempt {
  readonly secret: string;
  readonly carrier: Carrier;
  readonly ip: string | null;
  readonly now: number;
}

export interface Session {
  readonly access_token: string;
  readonly refresh_token: string;
  readonly expires_in: number;
  readonly user: User;
}

/** Tabs share one cookie and may refresh at the same moment, and a reload can lose the answer to a refresh. */
const COOKIE_GRACE_MS = 10_000;

/** The token is in the fragment, which a browser sends to no server, so opening the link spends nothing. */
export function loginUrl(publicUrl: string, token: string): string {
  return `${publicUrl}/console/login#token=${token}`;
}

export function createLoginLink(tx: Transaction, caller: Caller, email: string, publicUrl: string) {
  const user = requireUserByEmail(tx, email);
  if (user.id === SYSTEM_USER) {
    throw new Failure("forbidden", "The built-in system account can't sign in. Add a user with `sundew users add`.");
  }
  const { secret, expires_at } = issueToken(tx, "link", user.id, null, Date.now());
  audit(tx, caller, "login_link.created", userIds.format(user.id), { email: user.email });
  return { email: user.email, url: loginUrl(publicUrl, secret), token: secret, expires_at: isoTime(expires_at) };
}

/** Null when the link is unknown, spent or expired. */
export function signIn(tx: Transaction, { secret, carrier, ip, now }: Attempt): Session | null {
  const link = findToken(tx, secret);
  if ((link?.kind !== "link" && link?.kind !== "mailed_link") || link.expires_at <= now) return null;
  tx.run(db.deleteFrom("tokens").where("id", "=", link.id));
  // The user reads their mail and wanted a link, so those sent before no longer count against the mailbox.
  tx.run(
    db
      .updateTable("tokens")
      .set({ kind: "link" })
      .where("user_id", "=", link.user_id)
      .where("kind", "=", "mailed_link"),
  );
  tx.run(db.updateTable("users").set({ last_login_at: now }).where("id", "=", link.user_id));
  const caller = sessionCaller({ ...link, id: link.user_id }, link.id, ip);
  audit(tx, caller, "user.signed_in", userIds.format(link.user_id));
  return issueSession(tx, link.user_id, link.id, carrier, now);
}

/** Null when the token is unknown, spent or expired. It does not throw, which would undo the ending of a family. */
export function refreshSession(tx: Transaction, { secret, carrier, ip, now }: Attempt): Session | null {
  const token = findToken(tx, secret);
  if (token?.kind !== carrier || token.family === null || token.expires_at <= now) return null;
  const { family, user_id, spent_at } = token;
  if (spent_at !== null && !(carrier === "cookie" && now - spent_at < COOKIE_GRACE_MS)) {
    endFamily(tx, sessionCaller({ ...token, id: user_id }, family, ip), "user.token_reused");
    return null;
  }
  // All of them, so that a copy which was used within the grace shows at the next refresh.
  tx.run(
    db
      .updateTable("tokens")
      .set({ spent_at: now })
      .where("family", "=", family)
      .where("kind", "=", carrier)
      .where("spent_at", "is", null),
  );
  return issueSession(tx, user_id, family, carrier, now);
}

export function signOut(tx: Transaction, caller: Caller): void {
  endFamily(tx, caller, "user.signed_out");
}

/** Ends every session and voids every link. A restored backup must not bring back a sign-in that has since ended. */
export function endAllSignIns(tx: Transaction): void {
  tx.run(db.deleteFrom("tokens"));
}

function endFamily(tx: Transaction, caller: Caller, action: string): void {
  if (caller.family === undefined) {
    throw new Failure("bad_request", "An API key has no sign-in to end. Revoke it with DELETE /v1/api-keys/{id}.");
  }
  tx.run(db.deleteFrom("tokens").where("family", "=", caller.family));
  audit(tx, caller, action, userIds.format(Number(caller.userId)));
}

function issueSession(tx: Transaction, userId: number, family: number, carrier: Carrier, now: number): Session {
  return {
    access_token: issueToken(tx, "access", userId, family, now).secret,
    refresh_token: issueToken(tx, carrier, userId, family, now).secret,
    expires_in: lifetimeOf.access / 1000,
    user: readUser(tx, userId),
  };
}
