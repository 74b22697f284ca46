// Whether a message to a leak-detection address shows that the address has got out.
import { hostOfAddress } from "../../message/domains.ts";
import type { Authentication } from "../../scoring/facts.ts";
import { isWithin } from "../../scoring/reading/lookalike.ts";
import { kindOfHost } from "../../scoring/tables/hosts.ts";
import { isForged } from "../forgery.ts";
import { canonicalAddress } from "../indicators/values.ts";
import type { LeakReason } from "../tables.ts";

export interface Claim {
  /** The From header's address, or else the envelope's. */
  readonly from: string;
  readonly replyTo: readonly string[];
  readonly authentication: Authentication;
}

function isExpected(address: string, expected: readonly string[]): boolean {
  const exact = canonicalAddress(address) ?? "";
  const untagged = exact.replace(/\+[^@]*/, "");
  return expected.includes(exact) || expected.includes(untagged) || isWithin(hostOfAddress(address), expected);
}

/** `expected` holds domains, which cover their subdomains, and addresses. Null means that the message is no leak. */
export function judgeLeak({ from, replyTo, authentication }: Claim, expected: readonly string[]): LeakReason | null {
  if (expected.length === 0) return "canary";
  const { spf, spfDomain, dkimDomains, aligned } = authentication;
  const vouchers = spf === "pass" && spfDomain ? [spfDomain, ...dkimDomains] : dkimDomains;
  if (vouchers.some((domain) => isWithin(domain, expected))) return null;
  if (isExpected(from, expected)) return isForged(from, authentication) ? "forged" : null;
  // A sending service that may not use its customer's domain sends from its own, and has replies go to the customer.
  const onBehalf = aligned && kindOfHost(hostOfAddress(from)) === "tracker";
  return onBehalf && replyTo.some((address) => isExpected(address, expected)) ? null : "stranger";
}
