// Who a message says it is from, and whether the name and the address agree.
import { type Domain, domainOf, hostOfAddress } from "../../message/domains.ts";
import { headerValue, headerValues } from "../../message/headers.ts";
import type { Header, Message } from "../../message/message.ts";
import { type Brand, belongsTo, brandLabels, brandOfHost, findBrands } from "../tables/brands.ts";
import { hasAbusedSuffix, isFreeMail, kindOfHost } from "../tables/hosts.ts";
import { fold } from "../text/fold.ts";
import { randomness } from "../text/randomness.ts";
import { brandLookingLike, imitatedBrand } from "./lookalike.ts";

export interface Sender {
  readonly address: string;
  readonly name: string;
  readonly foldedName: string;
  readonly local: string;
  readonly host: string;
  readonly domain: Domain;
  readonly free: boolean;
  /** The brand that owns the address's domain. */
  readonly owner: Brand | null;
  /** A brand or another well-known organisation owns the domain. */
  readonly known: boolean;
  /** A brand that the name claims and the address does not belong to. `plain`: the name says nothing else. */
  readonly falseBrand: { readonly brand: Brand; readonly plain: boolean } | null;
  readonly imitates: string | null;
  /** What in the address bears the name out. `role`: the name is only a function, such as "Support Team". */
  readonly nameFit: "none" | "domain" | "local" | "role" | "unrelated";
  readonly signed: boolean | null;
  /** The address is a sending service's, used for a customer. */
  readonly platform: boolean;
  readonly randomness: number;
  readonly abusedSuffix: boolean;
}

const ROLE_WORDS = new Set(
  `the my your de do da di la le of for and com net org co jp uk us br nl fr inc ltd llc ag sa gmbh support team service services
  customer customers care help helpdesk desk center centre security secure account accounts alert alerts notice notification
  notifications billing payment payments invoice order orders department dept admin administrator administration it mail email e
  webmail mailbox server system portal online info no reply noreply official member members membership reward rewards survey
  offer offers gift giveaway promo prime express delivery shipping shipment tracking parcel package bank banking card cards
  wallet pay id verification update renewal subscription storage cloud drive docs document documents sign business store shop
  antivirus protection confirmation partner refund tax hr office postmaster management manager unlocked winner hello perk deal benefit bonus point loyalty program club exclusive special status news message kundenservice
  kundendienst kundenbetreuung sicherheit sicherheitsteam konto paket zustellung versand client clients clientèle assistance
  livraison colis compte servicio cliente clientes soporte atención seguridad cuenta atendimento suporte banco cartões cartão
  aviso equipe equipo pontos servizio clienti assistenza supporto klantenservice bezorging`
    .split(/\s+/)
    .map((word) => fold(word).trim()),
);

const isRoleWord = (word: string) =>
  ROLE_WORDS.has(word) || ROLE_WORDS.has(word.replace(/s$/, "")) || !/[a-z]{2}/.test(word);

function claimedBrand(name: string, foldedName: string, host: string, free: boolean): Sender["falseBrand"] {
  const found = findBrands(foldedName).sort((a, b) => b.text.length - a.text.length);
  const plain = found
    .reduce((rest, { text }) => rest.replace(text, " "), foldedName)
    .split(" ")
    .every(isRoleWord);
  const claims = found.map(({ value }) => ({ ...value, plain }));
  if (claims.length === 0) {
    // Spaced out, run together or spelt with lookalikes: "P a y P a l", "PayPalSupport", "C0STC0".
    const words = fold(name.replace(/(?<=[a-z]{2})(?=[A-Z][a-z]{3})/g, " ")).split(" ");
    const core = words.filter((word) => !ROLE_WORDS.has(word) || word.length === 1).join("");
    for (const word of [core, ...words]) {
      const brand = word.length >= 5 ? brandLookingLike(word) : null;
      if (brand) claims.push({ brand, ambiguous: false, plain: word === core || !brandLabels.has(word) });
    }
  }
  if (!free && claims.some(({ brand }) => belongsTo(host, brand))) return null;
  return claims.find(({ plain }) => plain) ?? claims.find(({ ambiguous }) => !ambiguous) ?? null;
}

/** Whether a domain's label spells a name, a telling word of it, or its initials. */
export function spellsName(label: string, foldedName: string): boolean {
  const words = foldedName.split(" ").filter(Boolean);
  const bare = label.replaceAll("-", "");
  if (bare.length < 2) return false;
  if (words.includes(bare) || (bare.length >= 4 && words.join("").includes(bare))) return true;
  const initials = words
    .filter((word) => !/^(?:the|of|to|for|and)$/.test(word))
    .map((word) => word[0])
    .join("");
  return tellingWords(words).some((word) => bare.includes(word)) || (initials.length >= 3 && bare.startsWith(initials));
}

const tellingWords = (words: readonly string[]) => words.filter((word) => word.length >= 3 && !isRoleWord(word));

function nameFit(foldedName: string, local: string, { label }: Domain, free: boolean): Sender["nameFit"] {
  const words = foldedName.split(" ").filter(Boolean);
  if (words.length === 0) return "none";
  if (!free && spellsName(label, foldedName)) return "domain";
  if (words.every((word) => ROLE_WORDS.has(word) || /^\d+$/.test(word))) return "role";
  return tellingWords(words).some((word) => local.includes(word.slice(0, 5))) ? "local" : "unrelated";
}

/**
 * Whether the sender's domain put a DKIM signature on the message, valid or not. Null when nothing can be told: mail
 * that was saved without its transport headers has lost its signatures too.
 */
function isSigned(headers: readonly Header[], { label }: Domain, owner: Brand | null): boolean | null {
  const signers = headerValues(headers, "dkim-signature")
    .slice(0, 8)
    .map((value) => /(?:^|;)\s*d\s*=\s*([\w.-]{1,253})/.exec(value)?.[1]?.toLowerCase() ?? "");
  if (signers.some((host) => domainOf(host).label === label || (owner !== null && belongsTo(host, owner)))) return true;
  return headerValue(headers, "received") === null ? null : false;
}

export function readSender({ from, headers, links }: Message): Sender {
  const shown = (from?.name ?? "").slice(0, 200);
  // When the whole mailbox is one encoded word, it is parsed as a name, and mail programs show it as a mailbox.
  const [, name = shown, address = (from?.address ?? "").slice(0, 320)] =
    (!from?.address && /^([^<]*)<([^<>]+@[^<>]+)>/.exec(shown)) || [];
  const host = hostOfAddress(address);
  const local = address.slice(0, Math.max(0, address.lastIndexOf("@"))).toLowerCase();
  const domain = domainOf(host);
  const free = isFreeMail(host);
  const foldedName = fold(name);
  const owner = free ? null : brandOfHost(host);
  const known = owner !== null || (!free && kindOfHost(host) === "common");
  const fit = nameFit(foldedName, local, domain, free);
  // At a free provider, only the postmaster speaks for the firm.
  const claim = host ? claimedBrand(name, foldedName, host, free && local !== "postmaster") : null;
  const imitates = free ? null : imitatedBrand(host);
  const abusedSuffix = hasAbusedSuffix(host);
  // Large firms have more domains than a table can list, so one that carries the name gets the benefit of the doubt.
  const plausible = (fit === "domain" && !imitates && !abusedSuffix) || (known && !claim?.plain);
  const platform = kindOfHost(host) === "tracker";
  const linked =
    platform &&
    claim !== null &&
    links.filter((link) => belongsTo(link.host, claim.brand)).length * 1.25 > links.length;
  return {
    address,
    name,
    foldedName,
    local,
    host,
    domain,
    free,
    owner,
    known,
    falseBrand: plausible || linked ? null : claim,
    imitates,
    nameFit: fit,
    signed: isSigned(headers, domain, owner),
    platform,
    randomness: free || known || fit === "domain" || domain.label.startsWith("xn--") ? 0 : randomness(domain.label),
    abusedSuffix,
  };
}
