// Keeps the counts in step with the emails. Retention alone leaves them as they are.
import type { Entry, Step } from "../pipeline/steps.ts";
import { among, db, prepared } from "../store/sql.ts";
import type { Transaction } from "../store/writer.ts";
import { dimensionNames, dimensions } from "./dimensions.ts";
import { floorTo, MINUTE } from "./grains.ts";
import { addToSlot, honeypotGrains, PAGE_BYTES, pageOf, viewOf } from "./pages.ts";
import { type Counted, countedColumns } from "./tables.ts";
import { addEmail, emptyTally, type Tally, tallyColumns } from "./tally.ts";

const emailsOf = (entries: readonly Entry[]) => entries.flatMap((entry) => entry.emails);

export function analyticsStep(): Step {
  return {
    record: (tx, entries) => count(tx, emailsOf(entries), 1),
    retract(tx, entries, cause) {
      if (cause === "retention") keepExpired(tx, emailsOf(entries));
      else count(tx, emailsOf(entries), -1);
    },
  };
}

function keepExpired(tx: Transaction, emails: readonly Counted[]): void {
  const ids = among(emails.map((email) => email.id));
  const rows = db.selectFrom("emails").select(countedColumns).where("id", "in", ids);
  tx.run(db.insertInto("expired_emails").columns(countedColumns).expression(rows));
}

/** Plain SQL, since it runs several times for each message. */
const ADD = `insert into counts (dimension, minutes, start, key, ${tallyColumns}) values (?, ?, ?, ?, ?, ?, ?, ?, ?)
  on conflict do update set ${tallyColumns.map((column) => `${column} = ${column} + excluded.${column}`)}`;

export function count(tx: Transaction, emails: readonly Counted[], sign: 1 | -1): void {
  const add = tx.statement(ADD);
  for (const name of dimensionNames) {
    const { grains, keyOf } = dimensions[name];
    for (const grain of grains) {
      for (const [start, tallies] of talliesOf(emails, grain, keyOf, sign)) {
        for (const [key, { emails, malware, phishing, spam, score_sum }] of tallies) {
          add.run(name, grain / MINUTE, start, key, emails, malware, phishing, spam, score_sum);
        }
      }
    }
  }
  for (const grain of honeypotGrains) {
    for (const [start, tallies] of talliesOf(emails, grain, (email) => email.honeypot_id, sign)) {
      addToPages(tx, grain / MINUTE, start, tallies);
    }
  }
}

/** By the start of the block, and then by key. */
function talliesOf<Key>(emails: readonly Counted[], grain: number, keyOf: (email: Counted) => Key, sign: 1 | -1) {
  const blocks = new Map<number, Map<Key, Tally>>();
  for (const email of emails) {
    const start = floorTo(email.received_at, grain);
    const key = keyOf(email);
    const block = blocks.get(start) ?? new Map<Key, Tally>();
    const tally = block.get(key) ?? emptyTally();
    addEmail(tally, email, sign);
    blocks.set(start, block.set(key, tally));
  }
  return blocks;
}

type Place = { minutes: number; start: number; page: number };

const readPage = prepared<Place>()(($) =>
  db
    .selectFrom("honeypot_counts")
    .select("counters")
    .where("minutes", "=", $.minutes)
    .where("start", "=", $.start)
    .where("page", "=", $.page),
);

const writePage = prepared<Place & { counters: Uint8Array }>()(($) =>
  db
    .insertInto("honeypot_counts")
    .values({ minutes: $.minutes, start: $.start, page: $.page, counters: $.counters })
    .onConflict((conflict) => conflict.doUpdateSet((eb) => ({ counters: eb.ref("excluded.counters") }))),
);

function addToPages(tx: Transaction, minutes: number, start: number, tallies: ReadonlyMap<number, Tally>): void {
  const pages = new Map<number, Uint8Array>();
  for (const [honeypot, tally] of tallies) {
    const page = pageOf(honeypot);
    const counters =
      pages.get(page) ?? tx.get(readPage({ minutes, start, page }))?.counters ?? new Uint8Array(PAGE_BYTES);
    addToSlot(viewOf(counters), honeypot, tally);
    pages.set(page, counters);
  }
  for (const [page, counters] of pages) tx.run(writePage({ minutes, start, page, counters }));
}
