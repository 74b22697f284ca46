import { sql } from "kysely";
import type { Reader } from "../../store/connection.ts";
import { db, prepared } from "../../store/sql.ts";
import type { Transaction } from "../../store/writer.ts";

const raise = (name: "added" | "revised") =>
  prepared<object>()(() => db.updateTable("feed_changes").set(name, sql`${sql.ref(name)} + 1`));
const raising = { added: raise("added"), revised: raise("revised") };
const current = prepared<object>()(() => db.selectFrom("feed_changes").selectAll());

/** `added` is new mail. `revised` is anything that the very next request for a feed must show. */
export function noteFeedChange(tx: Transaction, kind: keyof typeof raising): void {
  tx.run(raising[kind]({}));
}

export function feedChanges(reader: Reader) {
  const row = reader.get(current({}));
  if (!row) throw new Error("The table feed_changes has lost its row.");
  return row;
}
