// Works off the instances that are `generating`, one at a time. After a restart it simply finds them again.
import { Failure, messageOf } from "../config/failure.ts";
import type { Log } from "../config/log.ts";
import type { Settings } from "../config/settings.ts";
import { emit } from "../events/outbox.ts";
import type { Store } from "../store/store.ts";
import type { Transaction } from "../store/writer.ts";
import { storeFile, sweepFiles } from "./files.ts";
import { generate } from "./generate.ts";
import { instanceIds, reportIds } from "./ids.ts";
import { generatingRows, jobIn, updateInstance } from "./instances.ts";
import type { InstanceRow } from "./tables.ts";
import type { Edition } from "./vocabulary.ts";

export interface Needs {
  readonly store: Store;
  readonly settings: Settings;
  readonly log: Log;
}

/** So that a report that brings the server down can't do so for ever. */
const MAX_ATTEMPTS = 3;

export function warnOfFailure(tx: Transaction, { settings, log }: Needs, row: InstanceRow, problem: string): void {
  const ids = { report_id: reportIds.format(row.report_id), instance_id: instanceIds.format(row.id) };
  const summary = `The report "${jobIn(row).title}" ${problem}`;
  emit(tx, settings, { type: "system.warning", data: { kind: "report_failed", summary, ...ids } });
  tx.afterCommit(() => log.warn(ids, summary));
}

/** Says whether there was one. */
export async function generateNext(needs: Needs, stop: AbortSignal): Promise<boolean> {
  const { store, log } = needs;
  const row = store.get(generatingRows);
  if (!row) return false;
  try {
    if (row.attempts >= MAX_ATTEMPTS) {
      throw new Failure("unavailable", `Sundew ended abruptly each of the ${MAX_ATTEMPTS} times that it was tried.`);
    }
    await store.write((tx) => updateInstance(tx, row, { attempts: row.attempts + 1 }));
    if (await complete(needs, row, stop)) return true;
  } catch (error) {
    if (stop.aborted) {
      await store.write((tx) => updateInstance(tx, row, { attempts: row.attempts }));
      return false;
    }
    if (!(error instanceof Failure)) log.error({ err: error }, "a report could not be generated");
    await store.write((tx) => fail(tx, needs, row, messageOf(error)));
  }
  await sweepFiles(store);
  return true;
}

/** False if the instance was deleted meanwhile. */
async function complete({ store, settings }: Needs, row: InstanceRow, stop: AbortSignal): Promise<boolean> {
  const editions: Edition[] = row.delivery_status ? ["full", "plain", "mail"] : ["full", "plain"];
  const { files, needs, letter } = await generate({ path: store.path, settings, job: jobIn(row), editions }, stop);
  for (const { edition, bytes } of files) await storeFile(store, row.id, edition, bytes);
  const sizeOf = (edition: Edition) => files.find((file) => file.edition === edition)?.bytes.length ?? 0;
  return store.write((tx) =>
    updateInstance(tx, row, {
      status: "completed",
      generated_at: Date.now(),
      needs: JSON.stringify(needs),
      full_size: sizeOf("full"),
      plain_size: sizeOf("plain"),
      ...(letter && { letter: JSON.stringify(letter), delivery_due: Date.now() }),
    }),
  );
}

function fail(tx: Transaction, needs: Needs, row: InstanceRow, error: string): void {
  const undeliverable = { delivery_status: "failed", delivery_error: "The report was not generated." } as const;
  const values = { status: "failed", error, generated_at: Date.now() } as const;
  if (!updateInstance(tx, row, { ...values, ...(row.delivery_status && undeliverable) })) return;
  warnOfFailure(tx, needs, row, `could not be generated: ${error}`);
}
