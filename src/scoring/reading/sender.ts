// Who a message says it is from, and whether the name and the address agree.
import { type Domain, domainOf, hostOfAddress } from "../../message/domains.ts";
import type { Mailbox } from "../../message/message.ts";
import { type Brand, belongsTo, brandLabels, brandOfHost, findBrands } from "../tables/brands.ts";
import { hasAbusedSuffix, isFreeMail, kindOfHost } from "../tables/hosts.ts";
import { fold } from "../text/fold.ts";
import { randomness } from "../text/randomness.ts";
import { imitatedBrand, skeleton } from "./lookalike.ts";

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
  antivirus protection confirmation partner refund tax hr office postmaster management manager unlocked winner kundenservice
  kundendienst kundenbetreuung sicherheit sicherheitsteam konto paket zustellung versand client clients clientèle assistance
  livraison colis compte servicio cliente clientes soporte atención seguridad cuenta atendimento suporte banco cartões cartão
  aviso equipe equipo pontos servizio clienti assistenza supporto klantenservice bezorging`
    .split(/\s+/)
    .map((word) => fold(word).trim()),
);

const isRoleWord = (word: string) => ROLE_WORDS.has(word) || !/[a-z]{2}/.test(word);

function claimedBrand(foldedName: string, host: string, free: boolean): Sender["falseBrand"] {
  const claims = findBrands(foldedName).map(({ value, text }) => ({
    ...value,
    plain: foldedName.replace(text, " ").split(" ").every(isRoleWord),
  }));
  if (claims.length === 0) {
    // Spaced out or spelt with digits: "C0STC0", "P a y P a l".
    const core = foldedName
      .split(" ")
      .filter((word) => !ROLE_WORDS.has(word) || word.length === 1)
      .join("");
    const brand = core.length >= 5 ? disguisedBrands.get(skeleton(core)) : undefined;
    if (brand) claims.push({ brand, ambiguous: false, plain: true });
  }
  if (!free && claims.some(({ brand }) => belongsTo(host, brand))) return null;
  return claims.find(({ plain }) => plain) ?? claims.find(({ ambiguous }) => !ambiguous) ?? null;
}

const disguisedBrands = new Map([...brandLabels].map(([label, brand]) => [skeleton(label), brand]));

function nameFit(foldedName: string, local: string, { label }: Domain, free: boolean): Sender["nameFit"] {
  const words = foldedName.split(" ").filter(Boolean);
  if (words.length === 0) return "none";
  const telling = words.filter((word) => word.length >= 3 && !isRoleWord(word));
  const joined = words.join("");
  const bare = label.replaceAll("-", "");
  if (!free && bare.length >= 2) {
    const initials = words
      .filter((word) => word !== "the" && word !== "of")
      .map((word) => word[0])
      .join("");
    const spelt = words.includes(bare) || (bare.length >= 4 && joined.includes(bare));
    if (spelt || telling.some((word) => bare.includes(word)) || (initials.length >= 3 && bare.startsWith(initials)))
      return "domain";
  }
  if (words.every((word) => ROLE_WORDS.has(word) || /^\d+$/.test(word))) return "role";
  return telling.some((word) => local.includes(word.slice(0, 5))) ? "local" : "unrelated";
}

export function readSender(from: Mailbox | null): Sender {
  const address = (from?.address ?? "").slice(0, 320);
  const name = (from?.name ?? "").slice(0, 200);
  const host = hostOfAddress(address);
  const local = address.slice(0, Math.max(0, address.lastIndexOf("@"))).toLowerCase();
  const domain = domainOf(host);
  const free = isFreeMail(host);
  const foldedName = fold(name);
  const owner = free ? null : brandOfHost(host);
  const known = owner !== null || (!free && kindOfHost(host) === "common");
  const fit = nameFit(foldedName, local, domain, free);
  const claim = host ? claimedBrand(foldedName, host, free) : null;
  const imitates = free ? null : imitatedBrand(host);
  const abusedSuffix = hasAbusedSuffix(host);
  // Large firms have more domains than a table can list, so one that carries the name gets the benefit of the doubt.
  const plausible = (fit === "domain" && !imitates && !abusedSuffix) || (known && !claim?.plain);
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
    falseBrand: plausible ? null : claim,
    imitates,
    nameFit: fit,
    randomness: free || known || fit === "domain" || domain.label.startsWith("xn--") ? 0 : randomness(domain.label),
    abusedSuffix,
  };
}
