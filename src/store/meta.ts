// Single values that belong to the whole database.
import type { Reader } from "./connection.ts";
import { db, prepared } from "./sql.ts";
import type { Transaction } from "./writer.ts";

type Value = string | number | Buffer;

const byName = prepared<{ name: string }>()(($) => db.selectFrom("meta").select("value").where("name", "=", $.name));

export function getMeta(reader: Reader, name: string): Value | undefined {
  return reader.get(byName({ name }))?.value;
}

export function setMeta(tx: Transaction, name: string, value: Value): void {
  tx.run(db.replaceInto("meta").values({ name, value }));
}
