import type { Context } from "../facts.ts";
import { type Block, column, figures, shareOf, table } from "../model.ts";

async function leaks(context: Context): Promise<Block[]> {
  if (!context.may("emails:read")) return [];
  return table({
    id: "leaks",
    title: "Leaked addresses",
    columns: [
      column("given_to", "Given to", "text"),
      column("honeypot", "Honeypot", "text", { under: "given_to" }),
      column("first_sender", "First abused by", "link", { weight: 0.8 }),
      column("reason", "Reason", "text", { under: "first_sender" }),
      column("status", "Status", "tag"),
      column("emails", "Emails", "count"),
      column("first_seen", "First abused", "time"),
    ],
    rows: (await context.leaks()).leaks.map((leak) => ({
      given_to: leak.given_to ?? "Nobody (a canary)",
      honeypot: context.honeypotName(leak.honeypot_id, leak.email_address),
      first_sender: leak.first_sender,
      reason: leak.reason,
      status: leak.status,
      emails: leak.period_emails,
      first_seen: Date.parse(leak.first_seen),
    })),
    shown: 10,
  });
}

export async function honeypotPerformance(context: Context): Promise<Block[]> {
  const honeypots = await context.honeypots();
  if (honeypots.length === 0) return [];
  const figure = (id: string, label: string, test: (honeypot: (typeof honeypots)[number]) => boolean) =>
    ({ id, label, kind: "count", value: honeypots.filter(test).length }) as const;
  return [
    figures(
      figure("active", "Active honeypots", (each) => each.status === "active"),
      figure("reached", "Received mail", (each) => each.emails > 0),
      figure("silent", "Active but silent", (each) => each.status === "active" && each.emails === 0),
    ),
    ...table({
      id: "honeypots",
      title: "Honeypots",
      columns: [
        column("honeypot", "Honeypot", "text", { lines: 2 }),
        column("id", "Id", "text", { weight: 0 }),
        column("status", "Status", "text", { weight: 0 }),
        column("emails", "Emails", "count", { bar: true }),
        column("threats", "Threats", "count"),
        column("threat_rate", "Threat rate", "percent"),
        column("top_threat", "Mostly", "tag"),
      ],
      rows: honeypots.map((each) => ({
        ...each,
        honeypot: context.honeypotName(each.id, each.email),
        threat_rate: shareOf(each.threats, each.emails),
        top_threat: each.threats > 0 ? each.top_threat : null,
      })),
      shown: 10,
    }),
    ...(await leaks(context)),
  ];
}
