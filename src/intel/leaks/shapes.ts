import { sql } from "kysely";
import Type, { type Static } from "typebox";
import { emailIds } from "../../emails/ids.ts";
import { honeypotIds } from "../../honeypots/ids.ts";
import { closed, idOf, isoTime, nullable, oneOf, partial, timestamp } from "../../http/shapes.ts";
import type { EmailRow } from "../../pipeline/tables.ts";
import { authenticationResults } from "../../scoring/facts.ts";
import { db } from "../../store/sql.ts";
import { leakIds } from "../ids.ts";
import { count, notes, seen } from "../shapes.ts";
import { type LeakRow, type LeakSenderRow, leakReasons, leakStatuses } from "../tables.ts";

const result = oneOf(authenticationResults, { example: "none" });

const LeakEvidence = closed(
  {
    email_id: idOf(emailIds, { description: "Retention may have removed the email since." }),
    received_at: timestamp(),
    subject: Type.String({ example: "You have won" }),
    from: Type.String({ example: "prize@lottery.example" }),
    envelope_from: nullable(Type.String({ example: "bounce@lottery.example" })),
    source_ip: nullable(Type.String({ example: "203.0.113.7" })),
    authentication: closed({ spf: result, dkim: result, dmarc: result }),
  },
  { title: "LeakEvidence" },
);
type LeakEvidence = Static<typeof LeakEvidence>;

const sender = Type.String({
  description: "The sender's domain, or the address where anyone can have one. Empty if the mail names no sender.",
  example: "lottery.example",
});
const reason = oneOf(leakReasons, {
  description: "`stranger`: not an expected sender. `forged`: in an expected name. `canary`: nobody is expected.",
  example: "stranger",
});

const LeakSender = closed(
  { sender, reason, ...seen, evidence: nullable(LeakEvidence) },
  { title: "LeakSender", description: "`evidence` is its first email." },
);

export const Leak = closed(
  {
    id: idOf(leakIds),
    honeypot_id: idOf(honeypotIds),
    email_address: Type.String({ example: "anna.keller.7k2m9x@trap.example" }),
    given_to: nullable(Type.String({ example: "Example Shop" })),
    status: oneOf(leakStatuses, {
      description: "`dismissed` once all its senders are marked as expected. A new stranger makes any leak `open`.",
      example: "open",
    }),
    notes,
    ...seen,
    sender_count: count(3),
    first_sender: nullable(sender),
    reason: nullable(reason),
    evidence: nullable(LeakEvidence),
    created_at: timestamp(),
    updated_at: timestamp(),
  },
  { title: "Leak", description: "`first_seen`, `first_sender`, `reason` and `evidence` tell of the first abuse." },
);
export type Leak = Static<typeof Leak>;

export const LeakDetail = closed(
  { ...Leak.properties, senders: Type.Array(LeakSender, { description: "The first 200, in order of appearance." }) },
  { title: "LeakDetail" },
);
export type LeakDetail = Static<typeof LeakDetail>;

export const LeakChanges = partial(
  { status: oneOf(["open", "acknowledged"]), notes },
  { title: "LeakChanges", example: { status: "acknowledged" } },
);
export type LeakChanges = Static<typeof LeakChanges>;

export function evidenceOf(email: EmailRow): string {
  const { subject, envelope_from, source_ip, spf, dkim, dmarc } = email;
  return JSON.stringify({
    email_id: emailIds.format(email.id),
    received_at: isoTime(email.received_at),
    subject,
    from: email.from_address,
    envelope_from,
    source_ip,
    authentication: { spf, dkim, dmarc },
  } satisfies LeakEvidence);
}

const parsed = (evidence: string | null) => JSON.parse(evidence ?? "null") as LeakEvidence | null;

/** The honeypot's holder as it is now, or as it was when the honeypot was deleted. */
export const givenToSql = sql<
  string | null
>`coalesce((select given_to from honeypots where id = leaks.honeypot_id), leaks.given_to)`;

export const firstSenderSql = (name: string) =>
  sql<number>`(select ${sql.ref(name)} from leak_senders where leak_id = leaks.id order by first_seen, id limit 1)`;

export const leakRows = db
  .selectFrom("leaks")
  .leftJoin("leak_senders as first", (join) => join.on("first.id", "=", firstSenderSql("id")))
  .selectAll("leaks")
  .select(["first.sender", "first.reason", "first.evidence", givenToSql.as("holder")]);

type FirstSender = { readonly [K in "sender" | "reason" | "evidence"]: LeakSenderRow[K] | null };

export function presentLeak(row: LeakRow & FirstSender & { readonly holder: string | null }): Leak {
  return {
    id: leakIds.format(row.id),
    honeypot_id: honeypotIds.format(row.honeypot_id),
    email_address: row.email_address,
    given_to: row.holder,
    status: row.status,
    notes: row.notes,
    first_seen: isoTime(row.first_seen),
    last_seen: isoTime(row.last_seen),
    email_count: row.email_count,
    sender_count: row.sender_count,
    first_sender: row.sender,
    reason: row.reason,
    evidence: parsed(row.evidence),
    created_at: isoTime(row.created_at),
    updated_at: isoTime(row.updated_at),
  };
}

export function presentSender(row: LeakSenderRow): Static<typeof LeakSender> {
  const { sender, reason, email_count } = row;
  const times = { first_seen: isoTime(row.first_seen), last_seen: isoTime(row.last_seen) };
  return { sender, reason, ...times, email_count, evidence: parsed(row.evidence) };
}
