import { statfsSync, statSync } from "node:fs";
import { sql } from "kysely";
import { db } from "./sql.ts";
import type { Store } from "./store.ts";

export interface Space {
  readonly totalBytes: number;
  /** Less what the database will grow by when its write-ahead log is next checkpointed. */
  readonly freeBytes: number;
  /** Pages that deletions have freed inside the database, which it fills before it grows. */
  readonly reusableBytes: number;
  /** Kept free of mail, so that the admin can still sign in and delete. At most a tenth of a small disk. */
  readonly reserveBytes: number;
}

const pages = sql<{ reusable: number; whole: number }>`
  select freelist_count * page_size as reusable, page_count * page_size as whole
  from pragma_freelist_count, pragma_page_count, pragma_page_size`.compile(db);

export function measureSpace(store: Store, minFree: number): Space {
  const { blocks, bavail, bsize } = statfsSync(store.path);
  const { reusable = 0, whole = 0 } = store.get(pages) ?? {};
  return {
    totalBytes: blocks * bsize,
    freeBytes: Math.max(0, bavail * bsize - Math.max(0, whole - statSync(store.path).size)),
    reusableBytes: reusable,
    reserveBytes: Math.min(minFree, Math.round((blocks * bsize) / 10)),
  };
}

/** The bytes of mail that still fit. Reusable pages can stand in for half of the reserve: the log needs the rest. */
export function roomIn({ freeBytes, reusableBytes, reserveBytes }: Space): number {
  return freeBytes + Math.min(reusableBytes, reserveBytes / 2) - reserveBytes;
}

/** Gives the write-ahead log's space back to the disk, unless a reader is in the way. */
export function emptyLog(store: Store): void {
  store.get(sql`pragma wal_checkpoint(truncate)`.compile(db));
}
