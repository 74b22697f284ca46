// Mails sign-in links. Anyone may ask for one, so asking must tell nothing about an address and flood no mailbox.
import { randomInt } from "node:crypto";
import { messageOf } from "../config/failure.ts";
import type { Log } from "../config/log.ts";
import type { Caller } from "../http/caller.ts";
import type { Mail, Relay } from "../outbound/relay.ts";
import { db } from "../store/sql.ts";
import type { Store } from "../store/store.ts";
import type { Transaction } from "../store/writer.ts";
import { audit } from "./audit.ts";
import { userIds } from "./ids.ts";
import { SYSTEM_USER } from "./permissions.ts";
import { loginUrl } from "./sign-in.ts";
import { DAY, issueToken, lifetimeOf, MINUTE } from "./tokens.ts";
import { findUserByEmail } from "./users.ts";

interface Needs {
  readonly store: Store;
  readonly log: Log;
  readonly relay: Relay;
  publicUrl(): string;
  /** Whether mail to this address belongs to a honeypot. */
  isCaught(address: string): boolean;
}

export interface LinkMailer {
  /** Returns at once, having looked at nothing. */
  request(caller: Caller, email: string): void;
  stop(): void;
}

export function createLinkMailer({ store, log, relay, publicUrl, isCaught }: Needs): LinkMailer {
  let stopped = false;

  async function mail(caller: Caller, email: string): Promise<void> {
    if (stopped) return;
    // Everyone with emails:read could take a captured link, and sign in as this user.
    if (findUserByEmail(store, email) && isCaught(email)) {
      const fix = "Give the user an address outside the honeypots, or use `sundew users login-link`.";
      return log.warn({ to: email, fix }, "no sign-in link was mailed, since a honeypot would capture it");
    }
    const link = await store.write((tx) => issueMailedLink(tx, caller, email, Date.now()));
    if (!link) return;
    try {
      await relay.send(letter(link.email, publicUrl(), link.secret));
    } catch (error) {
      // A relay that refuses a message may quote the link in it.
      log.error(
        { to: link.email, cause: messageOf(error).replaceAll(link.secret, "***") },
        "cannot mail a sign-in link",
      );
      if (!stopped) await store.write((tx) => tx.run(db.deleteFrom("tokens").where("id", "=", link.id)));
    }
  }

  return {
    request(caller, email) {
      const run = () => mail(caller, email).catch((err: unknown) => log.error({ err }, "cannot make a sign-in link"));
      // The work for a real user takes longer. At a moment that nobody knows, it slows no call that can be timed for it.
      setTimeout(run, randomInt(20, 500)).unref();
    },
    stop() {
      stopped = true;
    },
  };
}

/** Null for an unknown address, and for a mailbox that has had its share of unused links. */
export function issueMailedLink(tx: Transaction, caller: Caller, email: string, now: number) {
  const user = findUserByEmail(tx, email);
  if (!user || user.id === SYSTEM_USER) return null;
  const unused = tx.all(
    db.selectFrom("tokens").select("created_at").where("user_id", "=", user.id).where("kind", "=", "mailed_link"),
  );
  const within = (span: number) => unused.filter((link) => now - link.created_at < span).length;
  // No cap by the day: with one, a stranger could use it up and keep the user out until tomorrow.
  if (within(lifetimeOf.mailed_link) >= 3 || (within(DAY) >= 6 && within(60 * MINUTE) > 0)) return null;
  audit(tx, caller, "login_link.requested", userIds.format(user.id), { email: user.email });
  return { ...issueToken(tx, "mailed_link", user.id, null, now), email: user.email };
}

function letter(to: string, publicUrl: string, token: string): Mail {
  return {
    to: [to],
    subject: "Sign in to Sundew",
    text: `Open this link to sign in to Sundew:

${loginUrl(publicUrl, token)}

It works once, within ${lifetimeOf.mailed_link / MINUTE} minutes.
If you did not ask for it, there is nothing that you need to do.
`,
  };
}
