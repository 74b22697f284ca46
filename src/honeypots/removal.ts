import { audit } from "../access/audit.ts";
import { Failure } from "../config/failure.ts";
import { forEachItem } from "../http/bulk.ts";
import type { Caller } from "../http/caller.ts";
import type { Ledger } from "../pipeline/ledger.ts";
import { withdrawHoneypots } from "../pipeline/queue.ts";
import { inSlices } from "../store/slices.ts";
import { among, db } from "../store/sql.ts";
import type { Store } from "../store/store.ts";
import { deleteHoneypot, requireHoneypot } from "./honeypots.ts";

interface Needs {
  readonly store: Store;
  readonly ledger: Ledger;
}

/** Deletes all of the honeypots or none. Their emails stay unless `purge`. Returns the number of emails purged. */
export async function removeHoneypots(needs: Needs, caller: Caller, ids: readonly string[], purge: boolean) {
  const { store } = needs;
  if (purge && !caller.permissions.has("emails:write")) {
    throw new Failure("forbidden", "Purging needs the permission emails:write.", { required: "emails:write" });
  }
  const find = (id: string) => requireHoneypot(store, id).id;
  const rowIds = ids.length === 1 ? ids.map(find) : forEachItem(ids, find);

  // The emails go first, so that an interrupted purge can be asked for again; then once more, for late arrivals.
  const early = purge ? await purgeEmails(needs, caller, rowIds) : 0;
  await store.write((tx) => {
    for (const id of new Set(ids)) deleteHoneypot(tx, caller, id, purge);
    if (purge) withdrawHoneypots(tx, rowIds);
  });
  return purge ? early + (await purgeEmails(needs, caller, rowIds)) : 0;
}

async function purgeEmails({ store, ledger }: Needs, caller: Caller, honeypots: readonly number[]): Promise<number> {
  let count = 0;
  await inSlices(store, (tx, size) => {
    const rows = tx.all(db.selectFrom("emails").select("id").where("honeypot_id", "in", among(honeypots)).limit(size));
    count += ledger.remove(
      tx,
      rows.map((row) => row.id),
      "delete",
    );
    if (rows.length < size && count > 0) audit(tx, caller, "emails.purged", null, { count });
    return rows.length === size;
  });
  return count;
}
