// What no feed may list, whatever the evidence and whoever asks for the block. A wrong entry stops someone's real mail.
import { isIP } from "node:net";
import { sql } from "kysely";
import { inNetworks } from "../../config/networks.ts";
import { isPrivateAddress } from "../../config/private-address.ts";
import type { Settings } from "../../config/settings.ts";
import { honeypotDomains, maskerFor } from "../../honeypots/masking.ts";
import { domainOf, hostOfAddress } from "../../message/domains.ts";
import { kindOfHost } from "../../scoring/tables/hosts.ts";
import { db } from "../../store/sql.ts";
import type { Store } from "../../store/store.ts";
import { hostOfUrl, type Value } from "../indicators/values.ts";
import { inProviderNetwork, senderOf, standingOf } from "../reputation.ts";

export const refusals = {
  allowlisted: "It is on the allowlist.",
  private: "It has no meaning outside a private network.",
  provider: "It is a shared outbound server of a large provider.",
  own: "It is one of your own domains or relays.",
  expected: "It belongs to an expected sender.",
  well_known: "It belongs to a well-known domain.",
  shared_host: "It is a shared host, a shortener or a click tracker. Only single URLs there are listed.",
  reveals_honeypot: "It holds a honeypot's address.",
} as const;
export type Refusal = keyof typeof refusals;

export interface Policy {
  refusalOf(indicator: Value): Refusal | null;
  /** As `senderOf` names them. Their mail is evidence against nothing. */
  readonly expectedSenders: readonly string[];
}

const organisationOf = (host: string) => domainOf(host).registrable ?? host;

/** Whether the set holds the host or one of its parents. */
function covers(names: ReadonlySet<string>, host: string): boolean {
  return host.split(".").some((_, at, labels) => names.has(labels.slice(at).join(".")));
}

/** A page that one customer has made, as against the service's own front page. */
function isCustomersPage(url: string, host: string): boolean {
  if (url.indexOf("/", 8) < url.length - 1) return true;
  const parent = host.slice(host.indexOf(".") + 1);
  return (
    !host.startsWith("www.") &&
    (domainOf(host).shared ? domainOf(host).registrable !== null : kindOfHost(parent) === "hosting")
  );
}

export async function loadPolicy(store: Store, settings: Settings): Promise<Policy> {
  const [allowlist, senders] = await store.readTogether([
    db.selectFrom("allowlist").select(["type", "value"]),
    sql<{ value: string }>`select distinct each.value from honeypots, json_each(expected_senders) as each`.compile(db),
  ]);
  const allowed = new Set(allowlist.map((each) => each.value));
  const isAllowedIp = inNetworks(allowlist.filter((each) => each.type === "ip").map((each) => each.value));
  const isRelay = inNetworks(settings.smtp.trusted_relays);
  const traps = honeypotDomains(store);
  const { reveals } = maskerFor(traps);
  const named = [
    ...settings.scoring.protected_domains,
    settings.smtp.hostname,
    hostOfUrl(settings.http.public_url ?? ""),
  ];
  const own = new Set([...traps, ...named].flatMap((host) => (host ? organisationOf(host.toLowerCase()) : [])));
  const expectedSenders = senders.map(({ value }) => (value.includes("@") ? senderOf(value) : organisationOf(value)));
  const expected = new Set(expectedSenders);

  function ofIp(ip: string): Refusal | null {
    if (isPrivateAddress(ip)) return "private";
    if (isAllowedIp(ip)) return "allowlisted";
    if (isRelay(ip)) return "own";
    return inProviderNetwork(ip) ? "provider" : null;
  }

  function ofHost(host: string): Refusal | null {
    if (covers(allowed, host)) return "allowlisted";
    if (covers(own, host)) return "own";
    if (covers(expected, host)) return "expected";
    return host.includes(".") && !/\.(?:local|localhost|internal|lan|home\.arpa)$/.test(host) ? null : "private";
  }

  function ofSite(host: string, url: string | null): Refusal | null {
    const standing = standingOf(host);
    if (standing === "known") return "well_known";
    return standing === "shared" && !(url && isCustomersPage(url, host)) ? "shared_host" : null;
  }

  function ofValue({ type, value }: Value): Refusal | null {
    if (type === "sender") return expected.has(value) ? "expected" : ofHost(hostOfAddress(value));
    if (type === "domain") {
      // A listed domain covers its subdomains, so one that is allowed protects it.
      return ofHost(value) ?? (allowedParents.has(value) ? "allowlisted" : ofSite(value, null));
    }
    const host = hostOfUrl(value).replace(/^\[|\]$/g, "");
    return isIP(host) ? ofIp(host) : (ofHost(host) ?? ofSite(host, value));
  }
  const allowedParents = new Set(
    allowlist.filter((each) => each.type === "domain").map((each) => organisationOf(each.value)),
  );

  return {
    expectedSenders,
    refusalOf(indicator) {
      const { type, value } = indicator;
      if (allowed.has(value)) return "allowlisted";
      if (type === "hash") return null;
      if (type === "ip") return ofIp(value);
      return ofValue(indicator) ?? (reveals(value) ? "reveals_honeypot" : null);
    },
  };
}
