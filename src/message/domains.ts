import { domainToASCII } from "node:url";
import { parse } from "tldts";

export interface Domain {
  /** A customer's name under a shared host counts as one: `shop.pages.dev`. Null for a numeric host or a bare suffix. */
  readonly registrable: string | null;
  readonly suffix: string;
  /** The registrable name without its suffix. */
  readonly label: string;
  readonly subdomain: string;
  /** The suffix belongs to a hosting service, not to a registry. */
  readonly shared: boolean;
  /** The suffix is on the public suffix list. */
  readonly listed: boolean;
  readonly numeric: boolean;
}

const recent = new Map<string, Domain>();

/** `host` is in lower case. */
export function domainOf(host: string): Domain {
  let domain = recent.get(host);
  if (!domain) {
    const parsed = parse(host, { allowPrivateDomains: true, validateHostname: false });
    domain = {
      registrable: parsed.domain,
      suffix: parsed.publicSuffix ?? "",
      label: parsed.domainWithoutSuffix ?? "",
      subdomain: parsed.subdomain ?? "",
      shared: parsed.isPrivate === true,
      listed: parsed.isIcann === true || parsed.isPrivate === true,
      numeric: parsed.isIp === true,
    };
    // A key may be a slice that keeps its whole message alive, so few are kept.
    if (recent.size >= 64) recent.clear();
    recent.set(host, domain);
  }
  return domain;
}

/** The part of an address after the @, in lower-case ASCII. Empty if there is none. */
export function hostOfAddress(address: string): string {
  const host = address.includes("@")
    ? address
        .slice(address.lastIndexOf("@") + 1)
        .slice(-253)
        .toLowerCase()
    : "";
  return /^[\w.-]*$/.test(host) ? host : domainToASCII(host);
}
