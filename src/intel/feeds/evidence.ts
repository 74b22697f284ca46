// Which messages count towards a feed entry. What can be told from the message is decided here, when it is recorded.
// What can change afterwards, such as a honeypot's status or the allowlist, is decided when a feed is built.
import { isPrivateAddress } from "../../config/private-address.ts";
import type { EmailRow } from "../../pipeline/tables.ts";
import { db, prepared } from "../../store/sql.ts";
import type { Batch } from "../batch.ts";
import { isForged } from "../forgery.ts";
import type { Catalogued } from "../indicators/catalogue.ts";
import type { Observed } from "../indicators/observe.ts";
import { hostOfUrl, keyOf } from "../indicators/values.ts";
import { isLookalike, senderOf, standingOf } from "../reputation.ts";
import type { EvidenceReason } from "../tables.ts";

const digestOf = prepared<{ id: number }>()(($) => db.selectFrom("messages").select("sha256").where("id", "=", $.id));

function isConfident(email: EmailRow, minimum: number): boolean {
  return (
    email.analysis === "complete" && Math.max(email.spam_score, email.phishing_score, email.malware_score) >= minimum
  );
}

/** Copies of a message share its Message-ID, even where a relay has added a header to each. */
function identityOf({ tx }: Batch, { entry, messageId }: Catalogued): number {
  if (messageId) return keyOf(`${messageId} ${entry.emails[0]?.subject}`);
  return Buffer.from(tx.get(digestOf({ id: entry.messageId }))?.sha256 ?? Buffer.alloc(6)).readUIntBE(0, 6);
}

function reasonAgainst(
  { type, value, role }: Observed,
  all: readonly Observed[],
  own: readonly string[],
): EvidenceReason | null {
  if (role === null) return null;
  if (type === "ip") return isPrivateAddress(value) ? null : role;
  if (type === "hash") return role;
  if (type === "domain") {
    if (standingOf(value) !== "unknown") return null;
    return role === "sender" ? role : isLookalike(value, own) ? "lookalike" : null;
  }
  const host = hostOfUrl(value);
  const standing = standingOf(host);
  if (standing === "known") return null;
  if (standing === "shared" || value.indexOf("/", 8) < value.length - 1) return role;
  // To list a site's front page is to list the site, so that takes as much.
  const domain = all.find((each) => each.type === "domain" && `.${host}`.endsWith(`.${each.value}`));
  return !domain || reasonAgainst(domain, all, own) ? role : null;
}

export function recordEvidence(batch: Batch, catalogued: readonly Catalogued[]): void {
  const { tx, settings, now } = batch;
  for (const each of catalogued) {
    const { emails, details, messageId: message_id } = each.entry;
    const witness = emails.find((email) => isConfident(email, settings.feeds.min_score) && batch.isLive(email));
    if (!witness || witness.received_at < now - settings.feeds.lifetime) continue;
    if (emails.some((email) => email.label === "clean")) continue;
    const { received_at, from_address } = witness;
    const sender = isForged(from_address, details.authentication) ? "" : senderOf(from_address);
    const identity = identityOf(batch, each);
    const all = each.indicators.map(([, observed]) => observed);
    for (const [indicator_id, observed] of each.indicators) {
      const reason = reasonAgainst(observed, all, settings.scoring.protected_domains);
      if (reason)
        tx.insert("evidence", { indicator_id, message_id, received_at, recorded_at: now, identity, sender, reason });
    }
  }
}
