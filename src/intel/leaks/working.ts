// Reading leaks, and what an analyst does about one.
import { sql } from "kysely";
import { audit } from "../../access/audit.ts";
import { Failure, invalid, notFound } from "../../config/failure.ts";
import { findHoneypot, updateHoneypot } from "../../honeypots/honeypots.ts";
import { honeypotIds } from "../../honeypots/ids.ts";
import type { Caller } from "../../http/caller.ts";
import * as column from "../../http/list/columns.ts";
import { defineList } from "../../http/list/list.ts";
import type { Reader } from "../../store/connection.ts";
import { inSlices } from "../../store/slices.ts";
import { db } from "../../store/sql.ts";
import type { Store } from "../../store/store.ts";
import type { Transaction } from "../../store/writer.ts";
import { leakIds } from "../ids.ts";
import { seenColumns } from "../shapes.ts";
import { leakReasons, leakStatuses } from "../tables.ts";
import {
  firstSenderSql,
  givenToSql,
  Leak,
  type LeakChanges,
  type LeakDetail,
  leakRows,
  presentLeak,
  presentSender,
} from "./shapes.ts";
import { recountLeak } from "./tracking.ts";

const MAX_SENDERS = 200;

export const leakList = defineList({
  table: "leaks",
  shape: Leak,
  columns: {
    ...seenColumns("leaks", leakIds),
    honeypot_id: column.id("honeypot_id", honeypotIds),
    email_address: column.address("email_address"),
    email: column.address("email_address"),
    given_to: column.orNull(column.text(givenToSql)),
    status: column.choice("status", leakStatuses),
    sender_count: column.number("sender_count"),
    first_sender: column.text(firstSenderSql("sender")),
    reason: column.choice(firstSenderSql("reason"), leakReasons),
  },
  rows: leakRows,
  present: presentLeak,
});

export function requireLeak(reader: Reader, id: string) {
  const row = reader.get(leakRows.where("leaks.id", "=", leakIds.require(id)));
  if (!row) throw notFound(leakIds.noun, id);
  return row;
}

const sendersOf = (leakId: number) => db.selectFrom("leak_senders").where("leak_id", "=", leakId);

export const inLeak = (leakId: number): column.Condition =>
  sql`emails.id in (select email_id from leak_emails where sender_id in ${sendersOf(leakId).select("id")})`;

export function getLeak(reader: Reader, id: string): LeakDetail {
  const row = requireLeak(reader, id);
  const senders = reader.all(sendersOf(row.id).selectAll().orderBy("first_seen").orderBy("id").limit(MAX_SENDERS));
  return { ...presentLeak(row), senders: senders.map(presentSender) };
}

export function updateLeak(tx: Transaction, caller: Caller, id: string, changes: LeakChanges): LeakDetail {
  const row = requireLeak(tx, id);
  if (changes.status && row.status === "dismissed") {
    throw new Failure("conflict", "The leak has been dismissed, since all its senders are expected.");
  }
  tx.run(
    db
      .updateTable("leaks")
      .set({ ...changes, updated_at: Date.now() })
      .where("id", "=", row.id),
  );
  audit(tx, caller, changes.status === "acknowledged" ? "leak.acknowledged" : "leak.updated", id, changes);
  return getLeak(tx, id);
}

/** Adds one of a leak's senders, by default the first, to the honeypot's expected ones, and takes it off the leak. */
export async function expectSender(store: Store, caller: Caller, id: string, named?: string): Promise<LeakDetail> {
  const senderId = await store.write((tx) => {
    const leak = requireLeak(tx, id);
    const name = named?.trim().toLowerCase() ?? leak.sender ?? "";
    const found = tx.all(sendersOf(leak.id).selectAll().where("sender", "=", name));
    const sender = found.find((each) => each.reason !== "forged");
    if (found.length === 0) throw invalid("sender", named ?? null, "must be one of the leak's senders.");
    if (!sender) throw new Failure("conflict", `${name} is expected already. This mail was forged in its name.`);
    if (!name.includes(".")) throw new Failure("conflict", "This mail names no sender that could be expected.");
    const honeypot = findHoneypot(tx, leak.honeypot_id);
    if (!honeypot) throw new Failure("conflict", "The leak's honeypot has been deleted.");

    const expected_senders = [...(JSON.parse(honeypot.expected_senders) as string[]), name];
    updateHoneypot(tx, caller, honeypotIds.format(honeypot.id), { expected_senders });
    tx.run(db.deleteFrom("leak_senders").where("id", "=", sender.id));
    tx.run(recountLeak({ id: leak.id, emails: -sender.email_count, senders: -1, now: Date.now() }));
    tx.run(
      db.updateTable("leaks").set({ status: "dismissed" }).where("id", "=", leak.id).where("sender_count", "=", 0),
    );
    audit(tx, caller, "leak.sender_expected", id, { sender: name });
    return sender.id;
  });
  await inSlices(store, (tx, size) => {
    const some = db.selectFrom("leak_emails").select("email_id").where("sender_id", "=", senderId).limit(size);
    return tx.run(db.deleteFrom("leak_emails").where("email_id", "in", some)) === size;
  });
  return getLeak(store, id);
}
