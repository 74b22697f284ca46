// What the newest messages say about the receiver.
import { sql } from "kysely";
import type { Reader } from "../store/connection.ts";
import { getMeta, setMeta } from "../store/meta.ts";
import { db } from "../store/sql.ts";
import type { Store } from "../store/store.ts";

/** An import can put any number of rows after the last captured one, so the search back is bounded. */
const NEWEST = 500;
const NOTED = "last_arrival";

const newestStored = sql<{ at: number }>`
  select stored_at as at from messages
  where id > (select max(id) from messages) - ${NEWEST} and envelope is not null order by id desc limit 1`.compile(db);
const newestSources = sql<{ ip: string }>`
  select source_ip as ip from emails
  where id > (select max(id) from emails) - ${NEWEST} and +source_ip is not null order by id desc limit 50`.compile(db);

/** When mail last came over SMTP, even if it has been deleted since. */
export function lastArrival(reader: Reader): number | null {
  return Math.max(reader.get(newestStored)?.at ?? 0, Number(getMeta(reader, NOTED) ?? 0)) || null;
}

export async function noteLastArrival(store: Store): Promise<void> {
  const at = lastArrival(store);
  if (at !== null && at !== getMeta(store, NOTED)) await store.write((tx) => setMeta(tx, NOTED, at));
}

export function recentSources(reader: Reader): string[] {
  return reader.all(newestSources).map((row) => row.ip);
}
