import { domainOf } from "../../message/domains.ts";
import { fold } from "../text/fold.ts";
import { phraseFinder } from "../text/phrases.ts";
import { hasAbusedSuffix } from "./hosts.ts";
import { tableLines } from "./table-file.ts";

export interface Brand {
  readonly name: string;
  /** As in model/brands.txt, wildcards included. */
  readonly domains: readonly string[];
}

export interface BrandName {
  readonly brand: Brand;
  /** Also an everyday word or a surname. */
  readonly ambiguous: boolean;
}

const names: [string, BrandName][] = [];
const owners = new Map<string, Brand>();

export const brands: readonly Brand[] = tableLines("model/brands.txt").map(({ text }) => {
  const [written = [], domains = []] = text.split(" = ").map((side) => side.split(", "));
  const brand = { name: written[0]?.replace("~", "") ?? "", domains };
  for (const name of written) names.push([name, { brand, ambiguous: name.startsWith("~") }]);
  for (const domain of domains) if (!owners.has(domain)) owners.set(domain, brand);
  return brand;
});

export const findBrands = phraseFinder(names);

/** The names that are distinctive enough to look for in a domain, each as one word. */
export const brandLabels: ReadonlyMap<string, Brand> = new Map(
  names
    .map(([name, { brand, ambiguous }]) => [fold(name).replaceAll(" ", ""), brand, ambiguous] as const)
    .filter(
      ([label, brand, ambiguous]) =>
        /^[a-z\d]{3,}$/.test(label) && (!ambiguous || /^(?:Apple|Google|Amazon)$/.test(brand.name)),
    )
    .map(([label, brand]) => [label, brand]),
);

/** The entries of the table that would cover this host. */
function entriesFor(host: string): string[] {
  const { registrable, label, suffix, shared } = domainOf(host);
  if (shared || !registrable) return [];
  const national = /(?:^com|(?:^|\.)[a-z]{2})$/.test(suffix) && !hasAbusedSuffix(host);
  // Regional banks share a prefix, such as sparkasse-koelnbonn.de.
  const regional = /^(?:de|fr|at)$/.test(suffix) && label.includes("-") ? [`${label.split("-")[0]}-*`] : [];
  return [registrable, suffix, ...(national ? [`${label}.*`] : []), ...regional];
}

export function brandOfHost(host: string): Brand | null {
  for (const entry of entriesFor(host)) {
    const brand = owners.get(entry);
    if (brand) return brand;
  }
  return null;
}

export function belongsTo(host: string, brand: Brand): boolean {
  return entriesFor(host).some((entry) => brand.domains.includes(entry));
}
