// Gives the space of deleted mail back to the disk, whoever deleted it.
import { inSlices } from "../../store/slices.ts";
import type { Store } from "../../store/store.ts";
import type { Transaction } from "../../store/writer.ts";
import { measurePages } from "../disk.ts";

/** Less is left for new mail to fill. */
const WORTHWHILE = 256 * 1024;
const MERGE_PAGES = 32;

/**
 * FTS5 only marks a deleted message, and rewrites a part of its index once a tenth of that part is marked. This does a
 * little of that work, and says whether there was any (https://sqlite.org/fts5.html#the_merge_command).
 */
export function shrinkSearchIndex(tx: Transaction): boolean {
  const changes = () => Number(tx.statement("select total_changes()").pluck().get());
  const before = changes();
  tx.statement(`insert into message_text (message_text, rank) values ('merge', ${MERGE_PAGES})`).run();
  return changes() - before >= 2;
}

export async function reclaimSpace(store: Store, signal: AbortSignal): Promise<void> {
  await inSlices(store, (tx) => !signal.aborted && shrinkSearchIndex(tx));
  const spare = () => {
    const { totalBytes, usedBytes } = measurePages(store);
    return totalBytes - usedBytes;
  };
  if (spare() < WORTHWHILE) return;
  await inSlices(store, (tx, size) => {
    const before = spare();
    tx.sqlite.exec(`pragma incremental_vacuum(${size})`);
    return !signal.aborted && spare() > 0 && spare() < before;
  });
  // The file shrinks at a checkpoint, which can't run in a transaction. It waits for no reader.
  const { sqlite } = await store.write((tx) => tx);
  sqlite.pragma("wal_checkpoint(truncate)");
}
