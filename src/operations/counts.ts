// How much is stored. A small database is counted on the spot. A large one is counted on a reader thread, and callers
// get the last result meanwhile.
import { sql } from "kysely";
import { db } from "../store/sql.ts";
import type { Store } from "../store/store.ts";

export interface Counts {
  readonly honeypots: number;
  readonly activeHoneypots: number;
  readonly emails: number;
  readonly emailsByType: Readonly<Record<string, number>>;
}

const SMALL = 20_000;
const FRESH_MS = 10_000;

const count = sql<number>`count(*)`.as("count");
const queries = [
  db.selectFrom("honeypots").select(["status", count]).groupBy("status").compile(),
  db.selectFrom("emails").select(["threat_type", count]).groupBy("threat_type").compile(),
] as const;
const upperBound = sql<{ rows: number }>`select
  coalesce((select max(id) from emails) - (select min(id) from emails), 0)
  + coalesce((select max(id) from honeypots), 0) as rows`.compile(db);

function countsOf(honeypots: { status: string; count: number }[], emails: { threat_type: string; count: number }[]) {
  const sum = (rows: { count: number }[]) => rows.reduce((total, row) => total + row.count, 0);
  return {
    honeypots: sum(honeypots),
    activeHoneypots: sum(honeypots.filter((row) => row.status === "active")),
    emails: sum(emails),
    emailsByType: Object.fromEntries(emails.map((row) => [row.threat_type, row.count])),
  };
}

export function createCounter(store: Store): () => Counts | Promise<Counts> {
  let known: Counts | undefined;
  let knownAt = 0;
  let counting: Promise<Counts> | undefined;

  async function recount(): Promise<Counts> {
    try {
      known = countsOf(...(await store.readTogether(queries)));
      knownAt = performance.now();
      return known;
    } finally {
      counting = undefined;
    }
  }

  return () => {
    if ((store.get(upperBound)?.rows ?? 0) < SMALL) return countsOf(store.all(queries[0]), store.all(queries[1]));
    if (known && performance.now() - knownAt < FRESH_MS) return known;
    counting ??= recount();
    // Nobody waits for a recount. One that fails leaves the last result, and the next call tries again.
    counting.catch(() => {});
    return known ?? counting;
  };
}
