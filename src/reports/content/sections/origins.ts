import { UNKNOWN_COUNTRY } from "../../../analytics/dimensions.ts";
import { countryName } from "../../../analytics/figures.ts";
import type { Context } from "../facts.ts";
import { type Block, type Column, changeOn, column, figures, note, shareOf, table, text } from "../model.ts";
import type { Sender } from "../queries.ts";
import { counted, listed, share } from "../wording.ts";

export async function geographicAnalysis(context: Context): Promise<Block[]> {
  const countries = await context.countries();
  if (countries.length === 0) return [];
  const threatsOf = (some: typeof countries) => some.reduce((sum, each) => sum + each.threats, 0);
  const threats = threatsOf(countries);
  const known = countries.filter((each) => each.code !== UNKNOWN_COUNTRY && each.threats > 0);
  const leading = known.slice(0, 3);
  return [
    text(
      known.length === 0
        ? "No threat came from a known country."
        : `Threats came from servers in ${counted(known.length, "country", "countries")}.`,
      known.length > 3 &&
        `${listed(leading.map((each) => each.country))} sent ${share(threatsOf(leading), threats)} of them.`,
    ),
    ...table({
      id: "countries",
      title: "Countries",
      columns: [
        column("country", "Country", "text"),
        column("code", "Code", "text", { weight: 0 }),
        column("emails", "Emails", "count"),
        column("threats", "Threats", "count"),
        column("percentage", "Share", "percent", { bar: true }),
        column("change", "Change", "change"),
      ],
      rows: countries.map((each) => ({
        ...each,
        percentage: shareOf(each.threats, threats),
        change: changeOn(each.threats, each.previous_threats),
      })),
      shown: 10,
    }),
  ];
}

function ranking(id: string, title: string, naming: Column[], senders: readonly Sender[], shown: number): Block[] {
  return table({
    id,
    title,
    columns: [
      ...naming,
      column("emails", "Emails", "count"),
      column("threats", "Threats", "count"),
      column("honeypots", "Honeypots", "count"),
      column("last_seen", "Last seen", "time"),
    ],
    rows: senders.map((sender) => ({ ...sender, country: countryName(sender.country) })),
    shown,
  });
}

export function senderAnalysis(context: Context): Block[] {
  const [sources, domains, addresses] = [context.sources(), context.domains(), context.addresses()];
  if (sources.length + addresses.length === 0) return [];
  const figure = (id: string, label: string, [first]: readonly Sender[]) =>
    ({ id, label, kind: "count", value: first?.senders ?? 0 }) as const;
  return [
    figures(
      figure("sources", "Sending servers", sources),
      figure("domains", "Sender domains", domains),
      figure("addresses", "Sender addresses", addresses),
    ),
    ...ranking(
      "sources",
      "Servers",
      [column("name", "IP address", "link"), column("country", "Country", "text")],
      sources,
      8,
    ),
    ...ranking("domains", "Domains", [column("name", "Domain", "link")], domains, 8),
    ...ranking("addresses", "Addresses", [column("name", "Address", "link")], addresses, 5),
    ...(addresses.length > 0
      ? [note("Domains and addresses are those that the mail claims. They are often forged.")]
      : []),
  ];
}
