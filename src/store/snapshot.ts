// Copies of a database. One gets its final name only when it is complete and on disk.
import { closeSync, fsyncSync, openSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import type Database from "better-sqlite3";

/** Makes an empty file for its owner alone, in place of any that an earlier attempt left. */
export function beginDraft(draft: string): void {
  discardDraft(draft);
  writeFileSync(draft, "", { flag: "wx", mode: 0o600 });
}

export function discardDraft(draft: string): void {
  for (const suffix of ["", "-journal", "-wal", "-shm"]) rmSync(draft + suffix, { force: true });
}

export function publishDraft(draft: string, target: string): void {
  sync(draft);
  renameSync(draft, target);
  sync(dirname(target));
}

function sync(path: string): void {
  const file = openSync(path, "r");
  try {
    fsyncSync(file);
  } finally {
    closeSync(file);
  }
}

/** Blocks until it is done, so it is for a database that nothing else is using yet. */
export function takeSnapshot(sqlite: Database.Database, target: string): void {
  const draft = `${target}.partial`;
  try {
    beginDraft(draft);
    sqlite.prepare("vacuum into ?").run(draft);
    publishDraft(draft, target);
  } finally {
    discardDraft(draft);
  }
}
