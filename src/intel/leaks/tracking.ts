// Opens, extends and withdraws leaks as mail comes and goes. A honeypot has one leak, with a row for each sender.
// A verdict plays no part: that a stranger's mail is harmless does not explain how the stranger got the address.
import { sql } from "kysely";
import { emailIds } from "../../emails/ids.ts";
import type { HoneypotRow } from "../../honeypots/tables.ts";
import type { Recorded, Removal, Retracted } from "../../pipeline/steps.ts";
import type { EmailRow } from "../../pipeline/tables.ts";
import { among, db, prepared } from "../../store/sql.ts";
import type { Transaction } from "../../store/writer.ts";
import { announce, type Batch } from "../batch.ts";
import { senderOf } from "../reputation.ts";
import type { LeakReason } from "../tables.ts";
import { judgeLeak } from "./judge.ts";
import { evidenceOf, leakRows, presentLeak } from "./shapes.ts";

const leakOfHoneypot = prepared<{ id: number }>()(($) =>
  db.selectFrom("leaks").select(["id", "status", "announced"]).where("honeypot_id", "=", $.id),
);
const findSender = prepared<{ leak: number; sender: string; reason: LeakReason }>()(($) =>
  db
    .selectFrom("leak_senders")
    .select(["id", "first_seen"])
    .where("leak_id", "=", $.leak)
    .where("sender", "=", $.sender)
    .where("reason", "=", $.reason),
);
const countForSender = prepared<{ id: number; at: number }>()(($) =>
  db
    .updateTable("leak_senders")
    .set({ email_count: sql`email_count + 1`, last_seen: sql`max(last_seen, ${$.at})` })
    .where("id", "=", $.id),
);
const edge = (end: "min" | "max", name: "first_seen" | "last_seen") =>
  sql<number>`coalesce((select ${sql.raw(end)}(${sql.ref(name)}) from leak_senders where leak_id = leaks.id), ${sql.ref(name)})`;

/** Adds to a leak's counts, and takes its times from its senders as they are now. */
export const recountLeak = prepared<{ id: number; emails: number; senders: number; now: number }>()(($) =>
  db
    .updateTable("leaks")
    .set({
      email_count: sql`email_count + ${$.emails}`,
      sender_count: sql`sender_count + ${$.senders}`,
      first_seen: edge("min", "first_seen"),
      last_seen: edge("max", "last_seen"),
      updated_at: $.now,
    })
    .where("id", "=", $.id),
);

const firstEmail = (email: EmailRow) => ({
  first_seen: email.received_at,
  first_email_id: email.id,
  evidence: evidenceOf(email),
});

export function trackLeaks(batch: Batch, entries: readonly Recorded[]): void {
  for (const { emails, details, analysis } of entries) {
    for (const email of emails) {
      const honeypot = batch.honeypot(email.honeypot_id);
      if (honeypot?.purpose !== "leak-detection") continue;
      const from = email.from_address.includes("@") ? email.from_address : (email.envelope_from ?? "");
      const claim = { from, replyTo: analysis?.replyTo ?? [], authentication: details.authentication };
      const reason = judgeLeak(claim, JSON.parse(honeypot.expected_senders) as string[]);
      if (reason) addToLeak(batch, honeypot, email, senderOf(from), reason);
    }
  }
}

function openLeak({ tx, now }: Batch, { id, email_address, given_to }: HoneypotRow, at: number) {
  const state = { status: "open", announced: 0 } as const;
  const counts = { first_seen: at, last_seen: at, email_count: 0, sender_count: 0, created_at: now, updated_at: now };
  return { id: tx.insert("leaks", { honeypot_id: id, email_address, given_to, ...state, ...counts }), ...state };
}

function addToLeak(batch: Batch, honeypot: HoneypotRow, email: EmailRow, sender: string, reason: LeakReason): void {
  const { tx, now } = batch;
  const at = email.received_at;
  const leak = tx.get(leakOfHoneypot({ id: honeypot.id })) ?? openLeak(batch, honeypot, at);
  const known = tx.get(findSender({ leak: leak.id, sender, reason }));
  if (known) tx.run(countForSender({ id: known.id, at }));
  if (known && at < known.first_seen)
    tx.run(db.updateTable("leak_senders").set(firstEmail(email)).where("id", "=", known.id));
  const sender_id =
    known?.id ??
    tx.insert("leak_senders", {
      leak_id: leak.id,
      sender,
      reason,
      last_seen: at,
      email_count: 1,
      ...firstEmail(email),
    });
  tx.insert("leak_emails", { email_id: email.id, sender_id, received_at: at });
  tx.run(recountLeak({ id: leak.id, emails: 1, senders: known ? 0 : 1, now }));

  const again = !known && leak.status !== "open";
  const live = batch.isLive(email);
  if (!again && !(live && leak.status === "open" && leak.announced === 0)) return;
  const state = { status: "open", announced: Number(live), given_to: honeypot.given_to } as const;
  tx.run(db.updateTable("leaks").set(state).where("id", "=", leak.id));
  const row = live && tx.get(leakRows.where("leaks.id", "=", leak.id));
  if (!row) return;
  const presented = presentLeak(row);
  const address = honeypot.given_to ? `The address given to ${honeypot.given_to}` : "A leak-detection address";
  const who = `${reason === "forged" ? "forged in the name of" : "from"} ${sender || "an unnamed sender"}`;
  const details = {
    leak_id: presented.id,
    given_to: honeypot.given_to,
    sender,
    reason,
    email_id: emailIds.format(email.id),
  };
  announce(
    batch,
    { kind: "leak", summary: `${address} has received mail ${who}.`, ...details, leak: presented },
    honeypot.id,
  );
}

/** Deleting an email takes back what it showed. Retention removes the email alone: the leak has still happened. */
export function untrackLeaks({ tx, now }: Batch, entries: readonly Retracted[], cause: Removal): void {
  const ids = entries.flatMap(({ emails }) => emails.map((email) => email.id));
  const removed = tx.all(db.deleteFrom("leak_emails").where("email_id", "in", among(ids)).returningAll());
  if (cause === "retention") return;
  for (const senderId of new Set(removed.map((each) => each.sender_id))) {
    withdraw(
      tx,
      senderId,
      removed.filter((each) => each.sender_id === senderId).map((each) => each.email_id),
      now,
    );
  }
}

function withdraw(tx: Transaction, senderId: number, gone: readonly number[], now: number): void {
  const sender = tx.get(db.selectFrom("leak_senders").selectAll().where("id", "=", senderId));
  if (!sender) return;
  const email_count = sender.email_count - gone.length;
  if (email_count === 0) tx.run(db.deleteFrom("leak_senders").where("id", "=", senderId));
  else {
    const staying = db
      .selectFrom("leak_emails")
      .innerJoin("emails", "id", "email_id")
      .selectAll("emails")
      .where("sender_id", "=", senderId);
    const [first, last] = (["asc", "desc"] as const).map((order) =>
      tx.get(staying.orderBy("leak_emails.received_at", order).limit(1)),
    );
    const replacement = first ? firstEmail(first) : { first_email_id: null, evidence: null };
    const values = {
      email_count,
      last_seen: last?.received_at ?? sender.first_seen,
      ...(gone.includes(sender.first_email_id ?? 0) && replacement),
    };
    tx.run(db.updateTable("leak_senders").set(values).where("id", "=", senderId));
  }
  tx.run(recountLeak({ id: sender.leak_id, emails: -gone.length, senders: email_count === 0 ? -1 : 0, now }));
  tx.run(db.deleteFrom("leaks").where("id", "=", sender.leak_id).where("sender_count", "=", 0));
}
