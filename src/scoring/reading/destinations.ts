// Where the links of a message lead, host by host, and how each host stands to the sender.
import { domainOf } from "../../message/domains.ts";
import type { Link } from "../../message/message.ts";
import { belongsTo, brandOfHost, findBrands } from "../tables/brands.ts";
import { type HostKind, hasAbusedSuffix, kindOfHost } from "../tables/hosts.ts";
import { randomness } from "../text/randomness.ts";
import { imitatedBrand } from "./lookalike.ts";
import { type Sender, spellsName } from "./sender.ts";

export type Standing = HostKind | "own" | "numeric" | "foreign";

export interface Destination {
  readonly host: string;
  readonly standing: Standing;
  readonly links: readonly [Link, ...Link[]];
  readonly abusedSuffix: boolean;
  readonly randomness: number;
  readonly imitates: string | null;
  /** The domain is named to look like a place to sign in. */
  readonly bait: boolean;
}

const MAX_HOSTS = 100;
const TRACKING_NAME =
  /^(?:click|clicks|clk|link|links|ablink|track|tracking|trk|email|emails|e|em|el|l|t|r|go|view|url\d+|news|newsletter)(?:\.|$)/;
const PRIVATE_ADDRESS = /^(?:10\.|127\.|192\.168\.|172\.(?:1[6-9]|2\d|3[01])\.|169\.254\.|0\.0\.0\.0|\[::1\])/;

function isBait(host: string): boolean {
  const { label } = domainOf(host);
  return (
    label.includes("-") &&
    /(?:^|-)(?:secure|login|logon|signin|verify|verification|unlock|webmail|password)(?:-|$)/.test(label)
  );
}

function isOwn(host: string, sender: Sender): boolean {
  if (sender.free) return false;
  if (sender.owner && belongsTo(host, sender.owner)) return true;
  const { registrable, label, shared } = domainOf(host);
  if (registrable !== null && registrable === sender.domain.registrable) return true;
  // With no domain of its own in the address, a firm has only its name to go by.
  if (sender.platform || !sender.host)
    return !findBrands(sender.foldedName).length && spellsName(label, sender.foldedName);
  // acme.com beside acme.de or acme-mail.com. A brand's domains are known, so there a likeness is an imitation.
  const own = sender.domain.label;
  if (sender.owner || shared || hasAbusedSuffix(host) || Math.min(label.length, own.length) < 4) return false;
  return label.includes(own) || own.includes(label);
}

function standingOf(host: string, links: readonly Link[], sender: Sender): Standing | null {
  const { numeric, subdomain, listed } = domainOf(host);
  if (numeric) return PRIVATE_ADDRESS.test(host) ? null : "numeric";
  const kind = /^https?:\/\/[^/]+\/ipfs\/\w{40}|\.ipfs\./.test(links[0]?.target ?? "") ? "ipfs" : kindOfHost(host);
  if (kind === "ipfs" || kind === "hosting" || kind === "shortener" || kind === "chat") return kind;
  if (isOwn(host, sender)) return "own";
  if (!listed && !host.includes(".")) return null;
  if (kind) return kind;
  if (brandOfHost(host)) return "common";
  // A sending service under a name that its customer chose.
  const tracked = links.length >= 4 && TRACKING_NAME.test(subdomain) && !hasAbusedSuffix(host);
  return tracked && new Set(links.map(({ url }) => url)).size >= 4 ? "tracker" : "foreign";
}

export function readDestinations(links: readonly Link[], sender: Sender): Destination[] {
  const byHost = new Map<string, [Link, ...Link[]]>();
  for (const link of links) {
    const known = byHost.get(link.host);
    if (known) known.push(link);
    else if (byHost.size < MAX_HOSTS) byHost.set(link.host, [link]);
  }
  const destinations: Destination[] = [];
  for (const [host, links] of byHost) {
    const standing = standingOf(host, links, sender);
    if (standing === null) continue;
    const unfamiliar = standing === "foreign" || standing === "hosting" || (standing === "own" && !sender.known);
    destinations.push({
      host,
      standing,
      links,
      abusedSuffix: unfamiliar && standing !== "hosting" && hasAbusedSuffix(host),
      randomness: standing === "foreign" && !host.includes("xn--") ? randomness(domainOf(host).label) : 0,
      bait: unfamiliar && isBait(host),
      imitates: unfamiliar && standing !== "own" ? imitatedBrand(host) : null,
    });
  }
  return destinations;
}

/** Neither the sender's, nor well known, nor a sending service's. */
export function isUnaccounted({ standing }: Destination): boolean {
  return standing !== "own" && standing !== "common" && standing !== "tracker";
}
