import { audit } from "../access/audit.ts";
import { notFound } from "../config/failure.ts";
import { forEachItem } from "../http/bulk.ts";
import type { Caller } from "../http/caller.ts";
import type { Ledger } from "../pipeline/ledger.ts";
import type { Reader } from "../store/connection.ts";
import { db, prepared } from "../store/sql.ts";
import type { Transaction } from "../store/writer.ts";
import { emailIds } from "./ids.ts";

const byId = prepared<{ id: number }>()(($) => db.selectFrom("emails").select("id").where("id", "=", $.id));

function rowIdOf(reader: Reader, id: string): number {
  const row = reader.get(byId({ id: emailIds.require(id) }));
  if (!row) throw notFound(emailIds.noun, id);
  return row.id;
}

export function deleteEmail(tx: Transaction, ledger: Ledger, caller: Caller, id: string): void {
  ledger.remove(tx, [rowIdOf(tx, id)], "delete");
  audit(tx, caller, "email.deleted", id);
}

export function deleteEmails(tx: Transaction, ledger: Ledger, caller: Caller, ids: readonly string[]): void {
  const rowIds = forEachItem(ids, (id) => rowIdOf(tx, id));
  audit(tx, caller, "emails.deleted", null, { count: ledger.remove(tx, rowIds, "delete"), ids });
}
