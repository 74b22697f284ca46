// How features follow the mail. Every change to the emails goes through the ledger, which calls each step in the
// transaction that makes the change, so what a step derives can't drift from the emails.
import type { Envelope } from "../message/envelope.ts";
import type { Attachment } from "../message/files.ts";
import type { Reader } from "../store/connection.ts";
import type { Transaction } from "../store/writer.ts";
import type { Analysis, Details } from "./analysis.ts";
import type { EmailRow } from "./tables.ts";

/** One message, with those of its emails that the change concerns. */
export interface Entry {
  readonly messageId: number;
  /** Null for imported mail. */
  readonly envelope: Envelope | null;
  readonly details: Details;
  readonly attachments: readonly Attachment[];
  readonly emails: readonly EmailRow[];
}

export interface Recorded extends Entry {
  /** The whole analysis, for a capture or an import; null for a revision. */
  readonly analysis: Analysis | null;
  /** For a revision: the same emails as they were before it, in the same order. */
  readonly before: readonly EmailRow[] | null;
}

export interface Retracted extends Entry {
  /** These are the message's last emails, and it goes with them. */
  readonly last: boolean;
}

/**
 * A revision changes the verdict of all of a message's emails: each step first retracts them as they were, and then
 * records them as they are. `antivirus` is a ClamAV verdict that came late.
 */
export type Revision = "relabel" | "rescore" | "antivirus";
export type Removal = "delete" | "retention";

/** Steps get a batch at a time. `record` runs after the rows are written, and `retract` while they still exist. */
export interface Step {
  /** Loads what the first `record` would, so that no sender waits for it. */
  warmUp?(reader: Reader): void;
  record(tx: Transaction, entries: readonly Recorded[], cause: "capture" | "import" | Revision): void;
  retract(tx: Transaction, entries: readonly Retracted[], cause: Removal | Revision): void;
}
