import { statfsSync } from "node:fs";
import { sql } from "kysely";
import { db } from "./sql.ts";
import type { Store } from "./store.ts";

export interface Space {
  readonly totalBytes: number;
  readonly freeBytes: number;
  /** Pages that deletions have freed inside the database, which it fills before it grows. */
  readonly reusableBytes: number;
  /** Kept free of mail, so that the admin can still sign in and delete. At most a tenth of a small disk. */
  readonly reserveBytes: number;
}

const reusable = sql<{ bytes: number }>`
  select freelist_count * page_size as bytes from pragma_freelist_count, pragma_page_size`.compile(db);

export function measureSpace(store: Store, minFree: number): Space {
  const { blocks, bavail, bsize } = statfsSync(store.path);
  return {
    totalBytes: blocks * bsize,
    freeBytes: bavail * bsize,
    reusableBytes: store.get(reusable)?.bytes ?? 0,
    reserveBytes: Math.min(minFree, Math.round((blocks * bsize) / 10)),
  };
}

/** The bytes of mail that still fit. Reusable pages can stand in for half of the reserve: the WAL needs the rest. */
export function roomIn({ freeBytes, reusableBytes, reserveBytes }: Space): number {
  return freeBytes + Math.min(reusableBytes, reserveBytes / 2) - reserveBytes;
}
