// Hosts and servers that many people share or rely on, and that a blocklist must therefore leave alone.
import ipaddr from "ipaddr.js";
import { domainOf, hostOfAddress } from "../message/domains.ts";
import type { Authentication } from "../scoring/facts.ts";
import { deceptiveUnicode, imitatedBrand, imitatedDomain, isWithin } from "../scoring/reading/lookalike.ts";
import { brandOfHost } from "../scoring/tables/brands.ts";
import { isFreeMail, kindOfHost } from "../scoring/tables/hosts.ts";
import { outboundNames, outboundNetworks } from "./providers.ts";

/** Anyone can put a page or a redirect on a `shared` host. A `known` one is a well-known site's own. */
export type Standing = "shared" | "known" | "unknown";

const PUBLIC_BODY = /(?:^|\.)(?:gov|mil|edu|int)$|^(?:gov|gouv|gob|go|gc|mil|edu|ac|nhs|police)\.[a-z]{2}$/;

const recent = new Map<string, Standing>();

export function standingOf(host: string): Standing {
  let standing = recent.get(host);
  if (!standing) {
    const kind = kindOfHost(host);
    const { registrable, suffix, shared } = domainOf(host);
    if (kind ? kind !== "common" : shared) standing = "shared";
    else if (kind || brandOfHost(host) || PUBLIC_BODY.test(suffix) || isFreeMail(registrable ?? host))
      standing = "known";
    else standing = "unknown";
    if (recent.size >= 4096) recent.clear();
    recent.set(host, standing);
  }
  return standing;
}

/** Whether a registered name is made to be mistaken for a brand's or for one of `own`. */
export function isLookalike(domain: string, own: readonly string[]): boolean {
  if (imitatedBrand(domain) || deceptiveUnicode(domain)) return true;
  const imitated = imitatedDomain(domain, own);
  // The same name under another suffix is as likely the admin's, or a namesake's.
  return imitated !== null && domainOf(imitated).label !== domainOf(domain).label;
}

const networks = outboundNetworks.map((cidr) => ipaddr.parseCIDR(cidr));
const first = (address: ipaddr.IPv4 | ipaddr.IPv6) => /^\w+/.exec(address.toString())?.[0];
const starts = new Set(networks.map(([address]) => first(address)));

export function inProviderNetwork(ip: string): boolean {
  if (!starts.has(/^\w+/.exec(ip)?.[0]) || !ipaddr.isValid(ip)) return false;
  const address = ipaddr.parse(ip);
  return networks.some((network) => network[0].kind() === address.kind() && address.match(network));
}

/** Whether a source is an outbound server of a mailbox provider, a sending service or a well-known company. */
export function isSharedServer(ip: string, { reverseDns, spf, spfDomain }: Authentication): boolean {
  const name = reverseDns.status === "confirmed" ? reverseDns.name?.toLowerCase() : null;
  if (name && (isWithin(name, outboundNames) || kindOfHost(name) === "tracker")) return true;
  if (spf === "pass" && spfDomain && (standingOf(spfDomain) === "known" || kindOfHost(spfDomain) === "tracker"))
    return true;
  return inProviderNetwork(ip);
}

/** Who stands behind an address: its organisation's domain, or the address itself where anyone can have one. */
export function senderOf(address: string): string {
  const host = hostOfAddress(address);
  if (isFreeMail(host)) return `${address.slice(0, address.lastIndexOf("@")).toLowerCase()}@${host}`;
  return domainOf(host).registrable ?? host;
}
