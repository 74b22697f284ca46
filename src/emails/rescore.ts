// Applies today's model, rules and settings to stored mail. It can be stopped and run again at any point.
import type { Analysers } from "../pipeline/analysers.ts";
import type { Analysis } from "../pipeline/analysis.ts";
import { examine } from "../pipeline/examine.ts";
import type { Change, Ledger } from "../pipeline/ledger.ts";
import { analysisColumns, loadEntry, verdictColumns } from "../pipeline/rows.ts";
import type { Entry } from "../pipeline/steps.ts";
import type { Reader } from "../store/connection.ts";
import { inSlices } from "../store/slices.ts";
import { db } from "../store/sql.ts";
import type { Store } from "../store/store.ts";
import { inBatches } from "./stored.ts";

interface Needs {
  readonly store: Store;
  readonly ledger: Ledger;
  readonly analysers: Analysers;
}

/** Counts of emails. */
export interface Rescored {
  examined: number;
  /** Those with a different score or type. */
  changed: number;
  /** Those with a different type, under keys such as `clean>spam`. */
  readonly moved: Record<string, number>;
  /** Those that keep their verdict, because retention has removed the raw message or analysis failed this time. */
  skipped: number;
}

interface Result {
  readonly entry: Entry;
  readonly analysis: Analysis;
}

const same = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);

const failed = ({ details }: Analysis) => details.verdict.findings.some(({ code }) => code === "analysis_failed");

const holds = (row: object | undefined, columns: object) =>
  Object.entries(columns).every(([name, value]) => (row as Record<string, unknown> | undefined)?.[name] === value);

function differs({ entry, analysis }: Result): boolean {
  const { details, attachments, emails } = entry;
  return !(
    same(details, analysis.details) &&
    same(attachments, analysis.attachments) &&
    holds(emails[0], analysisColumns(analysis))
  );
}

function tally(counts: Rescored, { entry, analysis }: Result): void {
  for (const email of entry.emails) {
    const now = verdictColumns(analysis.details.verdict, email.label);
    counts.examined++;
    if (!holds(email, now)) counts.changed++;
    const move = `${email.threat_type}>${now.threat_type}`;
    if (email.threat_type !== now.threat_type) counts.moved[move] = (counts.moved[move] ?? 0) + 1;
  }
}

/** A running server may have got a late verdict from ClamAV meanwhile, which must not be undone. */
function changeOf(reader: Reader, { entry, analysis }: Result): Change[] {
  const { messageId } = entry;
  const antivirus = entry.details.antivirus.status === "pending" && loadEntry(reader, messageId)?.details.antivirus;
  if (!antivirus) return [{ messageId, analysis }];
  if (antivirus.status === "infected") return [];
  return [{ messageId, analysis: { ...analysis, details: { ...analysis.details, antivirus } } }];
}

export interface RescoreOptions {
  /** Only mail received from this time on. */
  readonly since: number;
  readonly dryRun: boolean;
  /** Called with the number of emails to do; what it returns is told of those done. */
  onStart?(total: number): (done: number) => void;
}

export async function rescore({ store, ledger, analysers }: Needs, options: RescoreOptions): Promise<Rescored> {
  const counts: Rescored = { examined: 0, changed: 0, moved: {}, skipped: 0 };
  // Newest first, since those are what the admin is looking at.
  const ids = store
    .all(db.selectFrom("emails").select("message_id").where("received_at", ">=", options.since))
    .map((row) => row.message_id)
    .sort((a, b) => b - a);
  const advance = options.onStart?.(ids.length);
  for (const batch of inBatches(store, new Set(ids))) {
    const all = await Promise.all(
      batch.map(async ({ entry, mail, facts }) => ({ entry, analysis: await examine(analysers, mail, facts) })),
    );
    const results = all.filter(({ analysis }) => !failed(analysis));
    for (const result of results) tally(counts, result);
    const waiting = options.dryRun ? [] : results.filter(differs);
    let written = 0;
    if (waiting.length > 0) {
      await inSlices(store, (tx, size) => {
        const changes = waiting.slice(written, written + size).flatMap((result) => changeOf(tx, result));
        ledger.revise(tx, changes, "rescore");
        written += size;
        return written < waiting.length;
      });
    }
    advance?.(batch.reduce((sum, { entry }) => sum + entry.emails.length, 0));
  }
  return { ...counts, skipped: Math.max(0, ids.length - counts.examined) };
}
