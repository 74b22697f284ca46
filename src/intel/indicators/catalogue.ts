// Keeps the indicators' rows and counts. What a message was counted in is stored with it, so that taking it out again
// never depends on reading it the same way twice.
import { sql } from "kysely";
import type { Entry, Recorded, Retracted } from "../../pipeline/steps.ts";
import { THREAT } from "../../scoring/verdict.ts";
import { among, db, prepared } from "../../store/sql.ts";
import type { Transaction } from "../../store/writer.ts";
import type { Batch } from "../batch.ts";
import { findEnd, inBothOrders, type Remainder, type Stretch } from "../ends.ts";
import { type Observed, observe } from "./observe.ts";
import { sightingsOfToken, tokenOf } from "./sightings.ts";

/** What a batch adds to an indicator. */
interface Tally {
  messages: number;
  emails: number;
  threats: number;
  first: number;
  last: number;
}

export interface Catalogued {
  readonly entry: Recorded;
  readonly messageId: string | null;
  readonly indicators: readonly (readonly [id: number, observed: Observed])[];
}

const byKey = prepared<{ key: number }>()(($) =>
  db.selectFrom("indicators").select(["id", "value"]).where("key", "=", $.key),
);
const addTally = prepared<Tally & { id: number; now: number }>()(($) =>
  db
    .updateTable("indicators")
    .set({
      message_count: sql`message_count + ${$.messages}`,
      email_count: sql`email_count + ${$.emails}`,
      threat_count: sql`threat_count + ${$.threats}`,
      first_seen: sql`min(first_seen, ${$.first})`,
      last_seen: sql`max(last_seen, ${$.last})`,
      updated_at: $.now,
    })
    .where("id", "=", $.id),
);
const byId = prepared<{ id: number }>();
const indicatorById = byId(($) => db.selectFrom("indicators").selectAll().where("id", "=", $.id));
const removeIndicator = byId(($) => db.deleteFrom("indicators").where("id", "=", $.id));
const countedIn = byId(($) => db.selectFrom("message_indicators").selectAll().where("message_id", "=", $.id));
const headersOf = byId(($) =>
  db.selectFrom("analyses").select(["header_message_id", "reply_to_addresses"]).where("message_id", "=", $.id),
);
const removeEvidence = prepared<{ id: number; suspects: string }>()(($) =>
  db
    .deleteFrom("evidence")
    .where("indicator_id", "in", sql<number>`(select value from json_each(${$.suspects}))`)
    .where("message_id", "=", $.id),
);

function count<Key>(tallies: Map<Key, Tally>, key: Key, { emails }: Entry, messages: number, threats: number): void {
  const at = emails[0]?.received_at ?? 0;
  const tally = tallies.get(key) ?? { messages: 0, emails: 0, threats: 0, first: at, last: at };
  tallies.set(key, tally);
  tally.messages += messages;
  tally.emails += emails.length;
  tally.threats += threats;
  tally.first = Math.min(tally.first, at);
  tally.last = Math.max(tally.last, at);
}

function headerFieldsOf(tx: Transaction, { analysis, messageId: id }: Recorded) {
  if (analysis) return analysis;
  const row = tx.get(headersOf({ id }));
  return {
    messageId: row?.header_message_id ?? null,
    replyTo: JSON.parse(row?.reply_to_addresses ?? "[]") as string[],
  };
}

/** Returns the indicator's id, or null if another value has its key. */
function addTo({ tx, now }: Batch, { key, type, value }: Observed, tally: Tally): number | null {
  const found = tx.get(byKey({ key }));
  if (found && found.value !== value) return null;
  if (found) tx.run(addTally({ id: found.id, now, ...tally }));
  return (
    found?.id ??
    tx.insert("indicators", {
      key,
      type,
      value,
      first_seen: tally.first,
      last_seen: tally.last,
      message_count: tally.messages,
      email_count: tally.emails,
      threat_count: tally.threats,
      created_at: now,
      updated_at: now,
    })
  );
}

/**
 * Counts the messages in. After a revision, their old counts are taken out only once the new ones are in, so that an
 * indicator keeps its id. `index` must be called last in the step: FTS5 writes out a segment whenever another
 * statement opens a savepoint.
 */
export function catalogue(batch: Batch, entries: readonly Recorded[]): { catalogued: Catalogued[]; index(): void } {
  const { tx } = batch;
  const revised = entries.filter((entry) => entry.before);
  const stale = countOut(
    tx,
    revised.map((entry) => ({ ...entry, last: true })),
  );
  const tallies = new Map<string, Tally>();
  const observations = entries.map((entry) => {
    const threat = Number(entry.emails.some((email) => email.threat_score >= THREAT));
    const { messageId, replyTo } = headerFieldsOf(tx, entry);
    const { listed, keys } = observe(entry, replyTo, threat === 1);
    for (const { value } of listed) count(tallies, value, entry, 1, threat);
    return { entry, threat, messageId, listed, keys };
  });

  const ids = new Map<string, number | null>();
  const catalogued = observations.map(({ entry, threat, messageId, listed }) => {
    const indicators: [number, Observed][] = [];
    const suspects: number[] = [];
    const bystanders: number[] = [];
    for (const observed of listed) {
      const tally = tallies.get(observed.value);
      if (tally && tallies.delete(observed.value)) ids.set(observed.value, addTo(batch, observed, tally));
      const id = ids.get(observed.value);
      if (!id) continue;
      indicators.push([id, observed]);
      (observed.role ? suspects : bystanders).push(id);
    }
    const lists = { suspects: `[${suspects}]`, bystanders: `[${bystanders}]` };
    tx.insert("message_indicators", { message_id: entry.messageId, threat, ...lists });
    return { entry, messageId, indicators };
  });
  subtract(batch, stale);

  function index(): void {
    if (revised.length > 0)
      forgetSightings(
        tx,
        revised.map((entry) => entry.messageId),
      );
    // FTS5 also writes out a segment when a rowid is lower than the one before.
    for (const { entry, keys } of observations.toSorted((a, b) => a.entry.messageId - b.entry.messageId)) {
      tx.insert("sightings", { rowid: entry.messageId, keys: Array.from(keys, tokenOf).join(" ") });
    }
  }
  return { catalogued, index };
}

export function uncatalogue(batch: Batch, entries: readonly Retracted[]): void {
  const gone = entries.filter((entry) => entry.last).map((entry) => entry.messageId);
  const { tx } = batch;
  const moved = subtract(batch, countOut(tx, entries));
  forgetSightings(tx, gone);
  for (const { row, left, first, last } of moved) {
    const rest: Remainder = {
      count: left,
      ids: "message_id",
      times: (order, stretch) => timesOf[order]({ token: tokenOf(row.key), ...stretch }),
    };
    const from = (first ? findEnd(tx, "asc", rest) : undefined) ?? row.first_seen;
    const to = (last ? findEnd(tx, "desc", rest) : undefined) ?? row.last_seen;
    tx.run(setEnds({ id: row.id, first: from, last: to }));
  }
}

function forgetSightings(tx: Transaction, messageIds: readonly number[]): void {
  tx.run(db.deleteFrom("sightings").where("rowid", "in", among(messageIds)));
}

/** Unlinks the messages that go, withdraws their evidence, and returns what to take off each indicator. */
function countOut(tx: Transaction, entries: readonly Retracted[]): Map<number, Tally> {
  const tallies = new Map<number, Tally>();
  for (const entry of entries) {
    const row = tx.get(countedIn({ id: entry.messageId }));
    if (!row) continue;
    const messages = Number(entry.last);
    for (const id of [row.suspects, row.bystanders].flatMap((list) => JSON.parse(list) as number[])) {
      count(tallies, id, entry, messages, messages * row.threat);
    }
    if (entry.last) tx.run(removeEvidence({ id: entry.messageId, suspects: row.suspects }));
  }
  const gone = entries.filter((entry) => entry.last).map((entry) => entry.messageId);
  if (gone.length > 0) tx.run(db.deleteFrom("message_indicators").where("message_id", "in", among(gone)));
  return tallies;
}

const timesOf = inBothOrders((order) =>
  prepared<Stretch & { token: string }>()(($) => {
    // FTS5 narrows its search by integers only, and a number is bound as a float.
    const within = sql<boolean>`rowid between cast(${$.from} as integer) and cast(${$.to} as integer)`;
    const ids = sightingsOfToken($.token).where(within).orderBy("rowid", order).limit($.limit);
    return db.selectFrom("messages").select("received_at").where("id", "in", ids);
  }),
);
const setEnds = prepared<{ id: number; first: number; last: number }>()(($) =>
  db.updateTable("indicators").set({ first_seen: $.first, last_seen: $.last }).where("id", "=", $.id),
);

/** Returns the rows whose first or last sighting was among those taken off. */
function subtract({ tx, now }: Batch, tallies: ReadonlyMap<number, Tally>) {
  return [...tallies].flatMap(([id, tally]) => {
    const row = tx.get(indicatorById({ id }));
    if (!row || row.message_count <= tally.messages) {
      tx.run(removeIndicator({ id }));
      return [];
    }
    tx.run(addTally({ id, now, ...tally, messages: -tally.messages, emails: -tally.emails, threats: -tally.threats }));
    const [first, last] = [tally.first <= row.first_seen, tally.last >= row.last_seen];
    return first || last ? { row, left: row.message_count - tally.messages, first, last } : [];
  });
}
