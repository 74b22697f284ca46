// Which honeypot a recipient belongs to. It reads the database each time, so a change takes effect at once.
import type { Reader } from "../store/connection.ts";
import { db, prepared } from "../store/sql.ts";
import { type Address, normaliseAddress } from "./address.ts";
import type { Status } from "./tables.ts";

export type Match =
  | { readonly kind: "honeypot"; readonly id: number; readonly status: Status }
  /** The postmaster of a honeypot domain, which has no honeypot yet. */
  | { readonly kind: "postmaster"; readonly domain: string }
  | { readonly kind: "unknown" }
  /** No honeypot is in that domain. */
  | { readonly kind: "foreign" };

const MAX_LOCAL_PART = 64;

const byAddress = prepared<Address>()(($) =>
  db.selectFrom("honeypots").select(["id", "status"]).where("domain", "=", $.domain).where("local_part", "=", $.local),
);
const inDomain = prepared<{ domain: string }>()(($) =>
  db.selectFrom("honeypots").select("id").where("domain", "=", $.domain).limit(1),
);
const firstDomain = db.selectFrom("honeypots").select("domain").orderBy("id").limit(1).compile();

export function findByAddress(reader: Reader, address: Address) {
  return reader.get(byAddress(address));
}

/** Whether mail to this address belongs to a honeypot, whatever its status. */
export function isCaught(reader: Reader, recipient: string): boolean {
  return ["honeypot", "postmaster"].includes(matchRecipient(reader, recipient).kind);
}

/** The exact address wins, then the address with fewer and fewer of its +tags, then the catch-all. */
export function matchRecipient(reader: Reader, recipient: string): Match {
  // RFC 5321 §4.5.1: "Postmaster" needs no domain.
  const bare = recipient.toLowerCase() === "postmaster";
  const address = normaliseAddress(bare ? `postmaster@${reader.get(firstDomain)?.domain ?? ""}` : recipient);
  if (!address) return { kind: "foreign" };
  const { domain } = address;

  const find = (local: string): Match | undefined => {
    const found = findByAddress(reader, { local, domain });
    return found && { kind: "honeypot", ...found };
  };
  let { local } = address;
  for (let end = local.length; end > 0; end = local.lastIndexOf("+", Math.min(local.length, MAX_LOCAL_PART * 2))) {
    local = local.slice(0, end);
    const found = find(local);
    if (found) return found;
  }
  if (!reader.get(inDomain({ domain }))) return { kind: "foreign" };
  if (local === "postmaster") return { kind: "postmaster", domain };
  return find("*") ?? { kind: "unknown" };
}
