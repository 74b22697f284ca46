// Gives the space of deleted mail back to the disk, whoever deleted it.
import { inSlices } from "../../store/slices.ts";
import type { Store } from "../../store/store.ts";
import type { Transaction } from "../../store/writer.ts";
import { measurePages } from "../disk.ts";

/** Less is left for new mail to fill. */
const WORTHWHILE = 256 * 1024;

/** The FTS5 tables: the words of each message, and its indicators. */
const INDEXES = ["message_text", "sightings"] as const;

/**
 * FTS5 only marks a deleted message, and rewrites a part of its index once a tenth of that part is marked. This does a
 * little of that work, and says whether there was any (https://sqlite.org/fts5.html#the_merge_command).
 */
export function shrinkIndex(tx: Transaction, index: (typeof INDEXES)[number], pages = 64): boolean {
  const changes = () => Number(tx.statement("select total_changes()").pluck().get());
  const before = changes();
  tx.statement(`insert into ${index} (${index}, rank) values ('merge', ?)`).run(BigInt(pages));
  return changes() - before >= 2;
}

export function shrinkIndexes(tx: Transaction, pages?: number): boolean {
  return INDEXES.some((index) => shrinkIndex(tx, index, pages));
}

export async function reclaimSpace(store: Store, signal: AbortSignal): Promise<void> {
  await inSlices(store, (tx, size) => !signal.aborted && shrinkIndexes(tx, Math.max(size, 16)));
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
