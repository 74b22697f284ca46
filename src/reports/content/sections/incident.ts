import { honeypotDomains } from "../../../honeypots/masking.ts";
import type { Context } from "../facts.ts";
import { type Block, column, note, table, text } from "../model.ts";
import { counted } from "../wording.ts";
import { lureColumns, lureRow } from "./threats.ts";

const EVENTS = 20;

export function timeline(context: Context): Block[] {
  const all = context.threats();
  const events = all.slice(0, EVENTS).toSorted((a, b) => a.first_seen - b.first_seen);
  if (events.length === 0) return [];
  const which = all.length > EVENTS ? `the ${EVENTS} most severe threats` : `the ${counted(events.length, "threat")}`;
  return [
    text(
      `The first arrival of ${which} in this period. Emails of one campaign, or with one subject, count as one threat.`,
    ),
    ...table({
      id: "timeline",
      title: "First arrivals",
      columns: [
        column("first_seen", "Arrived", "time"),
        ...lureColumns,
        column("source_ip", "First server", "link", { weight: 0 }),
        column("last_seen", "Last seen", "time", { weight: 0 }),
      ],
      rows: events.map(lureRow),
    }),
  ];
}

export async function indicators(context: Context): Promise<Block[]> {
  const list = (id: string, title: string, label: string, rows: readonly { value: string; threats: number }[]) =>
    table({
      id,
      title,
      columns: [column("value", label, "link", { lines: 2 }), column("threats", "Threats", "count", { bar: true })],
      rows,
      shown: 8,
    });
  const servers = context.sources().filter((each) => each.threats > 0);
  const found = context.threats().length > 0 && context.may("emails:read") ? await context.indicators() : [];
  const ofType = (type: (typeof found)[number]["type"]) =>
    found.filter((each) => each.type === type).map(({ value, email_count }) => ({ value, threats: email_count }));
  // Mail that forges the recipient's own domain makes no indicator of it.
  const own = honeypotDomains(context.reader);
  const tables = [
    ...list(
      "ips",
      "Sending servers",
      "IP address",
      servers.map(({ name, threats }) => ({ value: name, threats })),
    ),
    ...list(
      "domains",
      "Domains",
      "Domain",
      ofType("domain").filter(({ value }) => !own.includes(value)),
    ),
    ...list("urls", "Links", "URL", ofType("url")),
    ...list("hashes", "Files", "SHA-256", ofType("hash")),
  ];
  if (tables.length === 0) return [];
  return [
    ...tables,
    note(
      "These were seen in threats, and some may be bystanders. The feeds under /v1/feeds list only what is safe to block.",
    ),
  ];
}
