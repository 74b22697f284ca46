// Domains that are made to be mistaken for another.
import { domainToUnicode } from "node:url";
import { domainOf } from "../../message/domains.ts";
import { type Brand, brandLabels, brandOfHost } from "../tables/brands.ts";
import { kindOfHost } from "../tables/hosts.ts";
import { foldLetters, latinised, MIXED_SCRIPT } from "../text/fold.ts";

/** Equal for names that look alike: `paypa1`, `pàypal` and `paypal`. */
function skeleton(name: string): string {
  const latin = /^[\w -]*$/.test(name) ? name.toLowerCase() : foldLetters(latinised(name));
  return latin.replace(/rn|vv|[013i5 -]/g, (found) => LOOKS_LIKE[found] ?? "");
}

const LOOKS_LIKE: Readonly<Record<string, string>> = { rn: "m", vv: "w", 0: "o", 1: "l", i: "l", 3: "e", 5: "s" };

/** One letter added, dropped or changed, or two swapped. */
function oneSlipApart(a: string, b: string): boolean {
  if (Math.abs(a.length - b.length) > 1 || a === b) return false;
  let at = 0;
  while (a[at] === b[at]) at++;
  const swapped = a[at] === b[at + 1] && a[at + 1] === b[at] && a.slice(at + 2) === b.slice(at + 2);
  return (
    swapped || a.slice(at + 1) === b.slice(at + 1) || a.slice(at) === b.slice(at + 1) || a.slice(at + 1) === b.slice(at)
  );
}

function unicodeLabel(host: string): string {
  const { label } = domainOf(host);
  return label.startsWith("xn--") ? domainToUnicode(label) : label;
}

/** The host in Unicode, if one of its labels mixes alphabets or is Cyrillic or Greek that reads as Latin. */
export function deceptiveUnicode(host: string): string | null {
  if (!host.includes("xn--")) return null;
  const unicode = domainToUnicode(host);
  const readsAsLatin = (label: string) => /^[\u0370-\u052f]{4,}$/.test(label) && /^[a-z]+$/i.test(latinised(label));
  return MIXED_SCRIPT.test(unicode) || (/\.[a-z]+$/.test(unicode) && unicode.split(".").some(readsAsLatin))
    ? unicode
    : null;
}

const brandSkeletons = new Map([...brandLabels].map(([label, brand]) => [skeleton(label), { label, brand }]));
const longLabels = [...brandLabels].filter(([label]) => label.length >= 8);

export function brandLookingLike(word: string): Brand | null {
  return brandSkeletons.get(skeleton(word))?.brand ?? null;
}

const BAIT =
  /^(?:secur|login|logon|signin|verif|account|support|service|update|billing|alert|help|auth|confirm|recover|wallet|track|deliver|parcel|refund|reward|kunde|sicher|konto|client|acesso|portal|online|(?:id|jp|co|com|web|app)$)/;

/** The brand that a host passes itself off as: by a misspelling, by its name plus bait, or as a subdomain. */
export function imitatedBrand(host: string): string | null {
  const { subdomain, shared, numeric } = domainOf(host);
  if (numeric || brandOfHost(host) || (!shared && kindOfHost(host))) return null;
  const label = unicodeLabel(host);
  const words = label.split("-");
  for (const word of new Set([label, ...words])) {
    const match = brandSkeletons.get(skeleton(word));
    if (!match) continue;
    const misspelt = word.replaceAll("-", "") !== match.label && word.length >= 5;
    if (misspelt || (words.length > 1 && words.some((other) => BAIT.test(other)))) return match.brand.name;
  }
  const slip = longLabels.find(([name]) => name[0] === label[0] && oneSlipApart(name, label));
  if (slip) return slip[1].name;
  const leading = /(?:^|\.)([a-z]{3,})[.-](?:com|co[.-][a-z]{2}|de|fr)(?:$|[.-])/.exec(subdomain)?.[1];
  return brandLabels.get(leading ?? "")?.name ?? null;
}

/** Which of the admin's domains a host imitates. */
export function imitatedDomain(host: string, domains: readonly string[]): string | null {
  if (domains.length === 0 || isWithin(host, domains)) return null;
  const label = unicodeLabel(host);
  return (
    domains.find((domain) => {
      const own = unicodeLabel(domain);
      if (host.startsWith(`${domain}.`) || host.includes(`.${domain}.`)) return true;
      if (own.length < 4) return false;
      const alike = skeleton(own) === skeleton(label) || `-${label}-`.includes(`-${own}-`);
      return alike || (own.length >= 6 && oneSlipApart(own, label));
    }) ?? null
  );
}

export function isWithin(host: string, domains: readonly string[]): boolean {
  return domains.some((domain) => host === domain || host.endsWith(`.${domain}`));
}
