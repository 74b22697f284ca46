// What the two families of routes, under /api/v1 and under /v1, have in common.
import { withoutCharset } from "../analytics/export-formats.ts";
import { Failure } from "../config/failure.ts";
import type { Settings } from "../config/settings.ts";
import type { Caller } from "../http/caller.ts";
import type { Download } from "../http/route.ts";
import { isoTime } from "../http/shapes.ts";
import type { Store } from "../store/store.ts";
import type { Transaction } from "../store/writer.ts";
import { readFile, sweepFiles } from "./files.ts";
import { editionFor, jobIn, NO_RELAY } from "./instances.ts";
import { filenameOf } from "./job.ts";
import { deleteReport, type Start } from "./reports.ts";
import type { Report } from "./shapes.ts";
import type { InstanceRow } from "./tables.ts";
import { contentTypes } from "./vocabulary.ts";

export interface Needs {
  readonly store: Store;
  readonly settings: Settings;
  publicUrl(): string;
  wake(): void;
}

export const reading = { tag: "Reports", permission: "reports:read" } as const;
export const writing = { tag: "Reports", permission: "reports:write" } as const;
export const fileTypes = Object.values(contentTypes).map(withoutCharset);

const USUAL_MS = 2000;

const warningsFor = ({ settings }: Needs, recipients: readonly string[]) =>
  recipients.length > 0 && !settings.outbound.smtp_url ? [NO_RELAY] : [];

export async function saveReport(needs: Needs, work: (tx: Transaction) => Report) {
  const report = await needs.store.write(work);
  return { ...report, warnings: warningsFor(needs, report.recipients) };
}

export async function startReport(needs: Needs, work: (tx: Transaction) => Start) {
  const { recipients, waiting, ...ids } = await needs.store.write(work);
  needs.wake();
  const estimated_completion = isoTime(Date.now() + (waiting + 1) * USUAL_MS);
  return { ...ids, status: "generating" as const, estimated_completion, warnings: warningsFor(needs, recipients) };
}

export async function removeReport({ store }: Needs, caller: Caller, id: string): Promise<void> {
  await store.write((tx) => deleteReport(tx, caller, id));
  await sweepFiles(store);
}

export async function download({ store }: Needs, caller: Caller, row: InstanceRow): Promise<Download> {
  if (row.status !== "completed") {
    const message = row.error ? `This report failed: ${row.error}` : "This report is still being generated.";
    throw new Failure("conflict", message, { status: row.status });
  }
  const job = jobIn(row);
  const content = await readFile(store, row.id, editionFor(row, caller));
  if (content.length === 0) throw new Failure("not_found", "This report has just been deleted.");
  return { content, contentType: contentTypes[job.format], filename: filenameOf(job) };
}
