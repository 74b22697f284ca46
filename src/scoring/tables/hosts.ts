import { createRequire } from "node:module";
import { domainOf } from "../../message/domains.ts";
import { tableLines } from "./table-file.ts";

export type HostKind = "tracker" | "shortener" | "hosting" | "ipfs" | "chat" | "common";

const kinds = new Map<string, HostKind>();
const abusedSuffixes = new Set<string>();
for (const { section, text } of tableLines("model/hosts.txt")) {
  for (const entry of text.split(" ")) {
    if (section === "abused_suffix") abusedSuffixes.add(entry);
    else kinds.set(entry, section as HostKind);
  }
}

/** The host itself, then each of its parents. */
function* parents(host: string): Generator<string> {
  let name = host.slice(-253);
  yield name;
  while (name.includes(".")) {
    name = name.slice(name.indexOf(".") + 1);
    yield name;
  }
}

export function kindOfHost(host: string): HostKind | null {
  for (const name of parents(host)) {
    const kind = kinds.get(name);
    if (kind) return kind;
  }
  return domainOf(host).shared && !hasAbusedSuffix(host) ? "hosting" : null;
}

export function hasAbusedSuffix(host: string): boolean {
  return abusedSuffixes.has(domainOf(host).suffix);
}

const providers = new Set(createRequire(import.meta.url)("email-providers/all.json") as string[]);
// These once gave out mailboxes, or are placeholders. Mail from them today is the company's own.
for (const company of "facebook.com alibaba.com example.com test.com go.com bt.com sky.com poste.it telstra.com ancestry.com discovery.com name.com xoom.com".split(
  " ",
)) {
  providers.delete(company);
}

/** Anyone can have an address here. */
export function isFreeMail(host: string): boolean {
  return providers.has(host) || host.endsWith(".onmicrosoft.com");
}
