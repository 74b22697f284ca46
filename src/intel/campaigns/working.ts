// What an analyst does to a campaign as a whole.
import { audit } from "../../access/audit.ts";
import type { Caller } from "../../http/caller.ts";
import type { Ledger } from "../../pipeline/ledger.ts";
import type { Label } from "../../pipeline/tables.ts";
import { inSlices } from "../../store/slices.ts";
import { among, db } from "../../store/sql.ts";
import type { Store } from "../../store/store.ts";
import type { Transaction } from "../../store/writer.ts";
import { emailsOfCampaign, requireCampaign } from "./reading.ts";
import { type Campaign, type CampaignChanges, presentCampaign } from "./shapes.ts";

export function updateCampaign(tx: Transaction, caller: Caller, id: string, changes: CampaignChanges): Campaign {
  const row = requireCampaign(tx, id);
  const values = { ...changes, updated_at: Date.now() };
  tx.run(db.updateTable("campaigns").set(values).where("id", "=", row.id));
  audit(tx, caller, "campaign.updated", id, changes);
  return presentCampaign({ ...row, ...values });
}

/** Labels the emails that it has now, and returns how many changed. If it is interrupted, it can be asked for again. */
export async function relabelCampaign(
  { store, ledger }: { readonly store: Store; readonly ledger: Ledger },
  caller: Caller,
  id: string,
  label: Label | null,
): Promise<number> {
  const emails = emailsOfCampaign(requireCampaign(store, id).id);
  const end = store.get(emails.select("id").orderBy("id", "desc").limit(1))?.id ?? 0;
  let after = 0;
  let count = 0;
  await inSlices(store, (tx, size) => {
    if (after === 0) audit(tx, caller, "campaign.relabelled", id, { label });
    const slice = tx.all(
      emails.select(["id", "message_id"]).where("id", ">", after).where("id", "<=", end).orderBy("id").limit(size),
    );
    const changing = tx.all(
      db
        .selectFrom("emails")
        .select(["id", "message_id"])
        .where("message_id", "in", among(slice.map((each) => each.message_id)))
        .where(label === null ? (where) => where("label", "is not", null) : (where) => where("label", "is not", label)),
    );
    const labels = new Map(changing.map((each) => [each.id, label]));
    const messages = new Set(changing.map((each) => each.message_id));
    ledger.revise(
      tx,
      [...messages].map((messageId) => ({ messageId, labels })),
      "relabel",
    );
    count += changing.length;
    after = slice.at(-1)?.id ?? end;
    return after < end;
  });
  return count;
}
