import { domainOf, hostOfAddress } from "../message/domains.ts";
import type { Authentication } from "../scoring/facts.ts";

/**
 * Whether the checks prove that a message is not from the domain in its From header. A mailing provider often
 * authenticates under its own name alone, so a DMARC failure proves it only if the domain rules that out, or if nobody
 * vouches for the message at all. A check that could not be made proves nothing.
 */
export function isForged(from: string, authentication: Authentication): boolean {
  const { aligned, spf, dkim, dmarc, dmarcPolicy, spfDomain } = authentication;
  if (aligned) return false;
  if (dmarc === "fail" && (dmarcPolicy === "reject" || dmarcPolicy === "quarantine")) return true;
  if ([spf, dkim].some((result) => result === "pass" || result === "unknown")) return false;
  if (dmarc === "fail") return true;
  return spf === "fail" && domainOf(spfDomain ?? "").registrable === domainOf(hostOfAddress(from)).registrable;
}
