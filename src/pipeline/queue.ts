// The messages that wait for analysis. Each source network's next message is one turn after its last, and no earlier
// than the turn being served, so a flood from one network delays another's mail by one message at most.
import { sql } from "kysely";
import type { Envelope } from "../message/envelope.ts";
import type { Reader } from "../store/connection.ts";
import type { Packed } from "../store/packing.ts";
import { among, db, prepared } from "../store/sql.ts";
import type { Store } from "../store/store.ts";
import type { Transaction } from "../store/writer.ts";
import { insertMessage } from "./rows.ts";

export interface Arrival extends Packed {
  readonly envelope: Envelope;
  readonly network: string;
  /** The honeypot that each of the envelope's recipients matched. */
  readonly honeypots: readonly number[];
}

export interface Position {
  readonly turn: number;
  readonly message_id: number;
}

export interface Backlog {
  readonly messages: number;
  /** How long the oldest has waited. */
  readonly ageMs: number;
}

const lastTurn = prepared<{ network: string }>()(($) =>
  db
    .selectFrom("queue")
    .select((eb) => eb.fn.max("turn").as("turn"))
    .where("network", "=", $.network),
);

const after = prepared<Position & { limit: number }>()(($) =>
  db
    .selectFrom("queue")
    .innerJoin("messages", "id", "message_id")
    .select(["message_id", "turn", "attempts", "received_at", "size", "envelope"])
    .where((eb) => eb(eb.refTuple("turn", "message_id"), ">", eb.tuple($.turn, $.message_id)))
    .orderBy("turn")
    .orderBy("message_id")
    .limit($.limit),
);

export type Queued = ReturnType<typeof queuedAfter>[number];

export function enqueue(tx: Transaction, arrival: Arrival, servedTurn: number): number {
  const { network } = arrival;
  const id = insertMessage(tx, arrival, arrival.envelope, Date.now());
  const turn = Math.max(tx.get(lastTurn({ network }))?.turn ?? 0, servedTurn) + 1;
  tx.insert("queue", { message_id: id, network, turn, attempts: 0, honeypots: JSON.stringify(arrival.honeypots) });
  return id;
}

export function queuedAfter(reader: Reader, position: Position, limit: number) {
  return reader.all(after({ ...position, limit }));
}

/** The honeypot that each recipient matched, or null where that has since been purged. */
type Matches = readonly (number | null)[];

/** Returns each message's matches as they are now. */
export function dequeue(tx: Transaction, messageIds: readonly number[]): Map<number, Matches> {
  const leaving = db.deleteFrom("queue").where("message_id", "in", among(messageIds));
  return new Map(
    tx.all(leaving.returning(["message_id", "honeypots"])).map((row) => [row.message_id, JSON.parse(row.honeypots)]),
  );
}

/** Mail that waits will make no emails for these honeypots. */
export function withdrawHoneypots(tx: Transaction, ids: readonly number[]): void {
  const purged = sql`value in ${among(ids)}`;
  tx.run(
    db
      .updateTable("queue")
      .set({ honeypots: sql`(select json_group_array(iif(${purged}, null, value)) from json_each(honeypots))` })
      .where(sql<boolean>`exists (select 1 from json_each(honeypots) where ${purged})`),
  );
}

export function countAttempt(tx: Transaction, messageId: number): void {
  tx.run(
    db
      .updateTable("queue")
      .set((eb) => ({ attempts: eb("attempts", "+", 1) }))
      .where("message_id", "=", messageId),
  );
}

const oldest = db
  .selectFrom("queue")
  .innerJoin("messages", "id", "message_id")
  .select("stored_at")
  .orderBy("message_id")
  .limit(1)
  .compile();

export function backlogAge(reader: Reader): number {
  return Math.max(0, Date.now() - (reader.get(oldest)?.stored_at ?? Number.POSITIVE_INFINITY));
}

export function measureBacklog(reader: Reader): Backlog {
  const count = reader.get(db.selectFrom("queue").select((eb) => eb.fn.countAll<number>().as("messages")));
  return { messages: count?.messages ?? 0, ageMs: backlogAge(reader) };
}

/** The networks that hold the larger half of the backlog, heaviest first. */
export async function heaviestNetworks(store: Store): Promise<string[]> {
  const rows = await store.read(
    db
      .selectFrom("queue")
      .select((eb) => ["network", eb.fn.countAll<number>().as("messages")])
      .groupBy("network")
      .orderBy("messages", "desc"),
  );
  let rest = rows.reduce((sum, row) => sum + row.messages, 0) / 2;
  const heaviest: string[] = [];
  for (const row of rows) {
    if (rest <= 0) break;
    heaviest.push(row.network);
    rest -= row.messages;
  }
  return heaviest;
}
