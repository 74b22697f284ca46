// Makes honeypots whose addresses pass for a person's, and that nobody can guess or derive from a vendor's name.
import { randomInt } from "node:crypto";
import { invalid } from "../config/failure.ts";
import type { Caller } from "../http/caller.ts";
import { validated } from "../http/validate.ts";
import { db } from "../store/sql.ts";
import type { Store } from "../store/store.ts";
import { parseHoneypotAddress } from "./address.ts";
import { givenNames, surnames } from "./generate-names.ts";
import { checkHoneypot } from "./honeypots.ts";
import { addMissing } from "./importing.ts";
import { type Honeypot, NewHoneypot, presentHoneypot } from "./shapes.ts";

export interface Vendor {
  readonly name: string;
  /** The domains and addresses that it sends from. */
  readonly domains: readonly string[];
}

export interface Order {
  readonly domain: string;
  /** One leak-detection address for each, or else `count` plain ones. */
  readonly vendors?: readonly Vendor[] | undefined;
  readonly count?: number | undefined;
  readonly purpose?: string | undefined;
  readonly tags?: readonly string[] | undefined;
}

export interface Generated {
  readonly created: Honeypot[];
  /** Those that vendors in the list have already. */
  readonly existing: Honeypot[];
}

const pick = (choices: ArrayLike<string>) => choices[randomInt(choices.length)] ?? "";

/** One of about 10^11, each as likely as the next. */
export function believableName(): string {
  const separator = pick([".", "_", ""]);
  const name = [pick(givenNames), pick("abcdefghijklmnoprstvw"), pick(surnames)].join(separator);
  return `${name}${randomInt(1000, 100_000)}`;
}

/** A vendor that has an address in the domain keeps it, so that a longer list can be given again. */
export async function generateHoneypots(
  store: Store,
  caller: Caller,
  order: Order,
  onProgress = (_count: number) => {},
): Promise<Generated> {
  const written = order.domain.trim().replace(/^\*?@/, "");
  const domain = written.includes("@") ? undefined : parseHoneypotAddress(`any@${written}`)?.domain;
  if (!domain) throw invalid("domain", order.domain, "must be a domain such as trap.example.org.");
  if (order.vendors && order.count !== undefined)
    throw invalid("count", order.count, "can't be given with vendors: each gets one address.");
  if (order.vendors && order.purpose)
    throw invalid("purpose", order.purpose, "can't be given with vendors: it is leak-detection.");

  const vendors = new Map<string, Vendor>();
  for (const { name, domains } of order.vendors ?? []) {
    const earlier = vendors.get(name.toLowerCase());
    vendors.set(name.toLowerCase(), {
      name: earlier?.name ?? name,
      domains: [...(earlier?.domains ?? []), ...domains],
    });
  }
  const given = db
    .selectFrom("honeypots")
    .selectAll()
    .where("domain", "=", domain)
    .where("purpose", "=", "leak-detection");
  const held = vendors.size > 0 ? await store.read(given) : [];
  const existing = held.filter((row) => vendors.delete(row.given_to?.toLowerCase() ?? "")).map(presentHoneypot);

  const fresh = () => ({ email_address: `${believableName()}@${domain}`, tags: [...(order.tags ?? [])] });
  const wanted = order.vendors
    ? [...vendors.values()].map(({ name, domains }) => ({
        ...fresh(),
        purpose: "leak-detection",
        given_to: name,
        expected_senders: [...domains],
      }))
    : Array.from({ length: order.count ?? 1 }, () => ({ ...fresh(), purpose: order.purpose ?? "monitoring" }));
  for (const each of wanted) checkHoneypot(validated(NewHoneypot, each));

  const created: Honeypot[] = [];
  for (let waiting: readonly NewHoneypot[] = wanted; waiting.length > 0; ) {
    const outcome = await addMissing(store, caller, waiting, onProgress);
    for (const each of outcome.created) created.push(each);
    waiting = waiting
      .filter((each) => outcome.skipped.includes(each.email_address))
      .map((each) => ({ ...each, ...fresh() }));
  }
  return { created, existing };
}
