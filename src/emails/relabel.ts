import { audit } from "../access/audit.ts";
import type { Caller } from "../http/caller.ts";
import type { Ledger } from "../pipeline/ledger.ts";
import type { Label } from "../pipeline/tables.ts";
import type { Transaction } from "../store/writer.ts";
import { requireEmail } from "./reading.ts";
import type { EmailSummary } from "./shapes.ts";
import { presentSummary } from "./summary.ts";

/** Sets the admin's verdict on one email. Null returns it to the computed one. */
export function relabel(
  tx: Transaction,
  ledger: Ledger,
  caller: Caller,
  id: string,
  label: Label | null,
): EmailSummary {
  const { row } = requireEmail(tx, id);
  if (row.label !== label) {
    ledger.revise(tx, [{ messageId: row.message_id, labels: new Map([[row.id, label]]) }], "relabel");
    audit(tx, caller, "email.relabelled", id, { label, previous: row.label ?? row.threat_type });
  }
  return presentSummary(requireEmail(tx, id).row);
}
