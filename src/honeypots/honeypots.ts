// Adding, changing and removing honeypots. Each function does all of its work or throws, within the caller's write.
import { audit } from "../access/audit.ts";
import { systemCaller } from "../access/permissions.ts";
import { Failure, invalid, notFound } from "../config/failure.ts";
import type { Caller } from "../http/caller.ts";
import type { Reader } from "../store/connection.ts";
import { db, prepared } from "../store/sql.ts";
import type { Transaction } from "../store/writer.ts";
import { type Address, normaliseAddress, normaliseDomain, parseHoneypotAddress } from "./address.ts";
import { honeypotIds } from "./ids.ts";
import { findByAddress } from "./match.ts";
import { type Honeypot, type HoneypotChanges, type NewHoneypot, presentHoneypot } from "./shapes.ts";
import type { HoneypotRow } from "./tables.ts";

const defaults = {
  description: null,
  category: null,
  priority: "medium",
  tags: "[]",
  alerts_enabled: 1,
  threat_threshold: 50,
  status: "active",
  given_to: null,
  expected_senders: "[]",
} as const;

const byId = prepared<{ id: number }>()(($) => db.selectFrom("honeypots").selectAll().where("id", "=", $.id));
const remove = prepared<{ id: number }>()(($) => db.deleteFrom("honeypots").where("id", "=", $.id));

/** Undefined once the honeypot has been deleted, which its emails outlive. */
export function findHoneypot(reader: Reader, id: number): HoneypotRow | undefined {
  return reader.get(byId({ id }));
}

export function requireHoneypot(reader: Reader, id: string): HoneypotRow {
  const row = findHoneypot(reader, honeypotIds.require(id));
  if (!row) throw notFound(honeypotIds.noun, id);
  return row;
}

/** The row id of the honeypot that an id or an address names. */
export function resolveHoneypot(reader: Reader, idOrAddress: string): number {
  const address = normaliseAddress(idOrAddress);
  if (!address) return requireHoneypot(reader, idOrAddress).id;
  const found = findByAddress(reader, address);
  if (!found) throw new Failure("not_found", `No honeypot has the address ${idOrAddress}.`, { value: idOrAddress });
  return found.id;
}

/** Checks what the schema can't, and returns the address in the form that recipients are matched in. */
export function checkHoneypot({ email_address, expected_senders }: NewHoneypot): Address {
  expected_senders?.forEach(normaliseSender);
  const address = parseHoneypotAddress(email_address.trim());
  if (address) return address;
  throw invalid("email_address", email_address, "must be an address such as billing@example.org, or *@example.org.");
}

export function createHoneypot(tx: Transaction, caller: Caller, given: NewHoneypot): Honeypot {
  const { email_address, ...rest } = given;
  const written = email_address.trim();
  const address = checkHoneypot(given);
  const existing = findByAddress(tx, address);
  if (existing) {
    const details = { field: "email_address", value: email_address, id: honeypotIds.format(existing.id) };
    throw new Failure("conflict", `There is already a honeypot for ${written}.`, details);
  }
  const now = Date.now();
  const row = {
    email_address: written,
    local_part: address.local,
    domain: address.domain,
    purpose: rest.purpose,
    ...defaults,
    ...columnsOf(rest),
    created_at: now,
    updated_at: now,
  };
  const honeypot = presentHoneypot({ ...row, id: tx.insert("honeypots", row) });
  audit(tx, caller, "honeypot.created", honeypot.id, { email_address: written });
  return honeypot;
}

export function updateHoneypot(tx: Transaction, caller: Caller, id: string, changes: HoneypotChanges): Honeypot {
  const row = requireHoneypot(tx, id);
  const values = { ...columnsOf(changes), updated_at: Date.now() };
  tx.update("honeypots", row.id, values);
  audit(tx, caller, "honeypot.updated", id, { email_address: row.email_address, ...changes });
  return presentHoneypot({ ...row, ...values });
}

export function deleteHoneypot(tx: Transaction, caller: Caller, id: string, purge: boolean): void {
  const row = requireHoneypot(tx, id);
  tx.run(remove({ id: row.id }));
  audit(tx, caller, "honeypot.deleted", id, { email_address: row.email_address, purge });
}

/** RFC 5321 §4.5.1. It is pending, since mail to a postmaster is often honest and should raise nothing. */
export function ensurePostmaster(tx: Transaction, domain: string): number {
  const existing = findByAddress(tx, { local: "postmaster", domain });
  if (existing) return existing.id;
  const { id } = createHoneypot(tx, systemCaller, {
    email_address: `postmaster@${domain}`,
    purpose: "postmaster",
    description: "Every mail domain must accept this address.",
    status: "pending",
  });
  return honeypotIds.require(id);
}

function columnsOf({ alerts, tags, expected_senders, purpose, ...plain }: HoneypotChanges): Partial<HoneypotRow> {
  const distinct = (values: readonly string[]) => JSON.stringify([...new Set(values)]);
  const columns = {
    ...plain,
    // Another spelling would look right, and watch for nothing.
    purpose: purpose?.replace(/^leak[-_]?detection$/i, "leak-detection"),
    tags: tags && distinct(tags),
    expected_senders: expected_senders && distinct(expected_senders.map(normaliseSender)),
    alerts_enabled: alerts?.enabled === undefined ? undefined : Number(alerts.enabled),
    threat_threshold: alerts?.threat_threshold,
  };
  return Object.fromEntries(Object.entries(columns).filter(([, value]) => value !== undefined));
}

function normaliseSender(text: string, index: number): string {
  const written = text.trim().replace(/^\*?[@.]/, "");
  const address = parseHoneypotAddress(written);
  const sender = address ? `${address.local}@${address.domain}` : normaliseDomain(written);
  if (sender?.includes(".")) return sender;
  throw invalid(`expected_senders[${index}]`, text, "must be a domain or an address.");
}
