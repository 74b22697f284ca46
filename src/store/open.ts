import { accessSync, constants, existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { codeOf, Failure, messageOf } from "../config/failure.ts";
import { LOG_LIMIT } from "./checkpoints.ts";
import { claimDataDir } from "./lock.ts";
import { formatOf, latestFormat, migrate, migrationsFolder } from "./migrate.ts";
import { takeSnapshot } from "./snapshot.ts";

export function databasePath(dataDir: string): string {
  return join(dataDir, "sundew.db");
}

export function prepareDataDir(dataDir: string): void {
  try {
    mkdirSync(dataDir, { recursive: true, mode: 0o700 });
    accessSync(dataDir, constants.W_OK | constants.X_OK);
  } catch (error) {
    throw new Failure(
      "unavailable",
      `Cannot write to the data folder ${dataDir} (${codeOf(error)}). Give this user access, or set SUNDEW_DATA_DIR to another folder.`,
    );
  }
}

/** Opens the database for writing, at the latest format. `claimed` says that the caller holds the folder's lock. */
export function openDatabase(dataDir: string, claimed: boolean, migrations = migrationsFolder): Database.Database {
  const path = databasePath(dataDir);
  let sqlite: Database.Database | undefined;
  try {
    // SQLite gives its -wal and -shm files the mode of this one.
    if (!existsSync(path)) writeFileSync(path, "", { flag: "a", mode: 0o600 });
    accessSync(path, constants.R_OK | constants.W_OK);
    sqlite = new Database(path, { timeout: 5000 });
    const format = formatOf(sqlite);
    refuseNewer(path, format, migrations);
    if (format === 0) {
      // Half the usual size: less of each page is left empty after a message, and each index entry costs less to sync.
      sqlite.pragma("page_size = 2048");
      sqlite.pragma("auto_vacuum = incremental");
    }
    sqlite.pragma("journal_mode = wal");
    // better-sqlite3 is built to drop to NORMAL in WAL mode, which can lose commits when the power fails.
    sqlite.pragma("synchronous = full");
    sqlite.pragma("temp_store = memory");
    sqlite.pragma(`wal_autocheckpoint = ${LOG_LIMIT}`);
    sqlite.pragma(`journal_size_limit = ${32 * 2 ** 20}`);
    if (format === 0) migrate(sqlite, migrations);
    else if (format < latestFormat(migrations)) upgrade(sqlite, dataDir, claimed, migrations);
    sqlite.pragma("busy_timeout = 0");
    return sqlite;
  } catch (error) {
    sqlite?.close();
    if (error instanceof Failure) throw error;
    const fix = /NOTADB|CORRUPT/.test(codeOf(error))
      ? "Restore a backup, or move the file away to start empty."
      : "Check its owner, its permissions and the free space.";
    throw new Failure("unavailable", `Cannot open ${path} (${messageOf(error)}). ${fix}`);
  }
}

export function refuseNewer(path: string, format: number, migrations = migrationsFolder): void {
  const latest = latestFormat(migrations);
  if (format <= latest) return;
  throw new Failure(
    "conflict",
    `${path} was written by a newer Sundew (format ${format}; this one reads up to ${latest}). Upgrade Sundew, or restore an older backup.`,
  );
}

function upgrade(sqlite: Database.Database, dataDir: string, claimed: boolean, migrations: string): void {
  const release = claimed ? undefined : claimDataDir(dataDir, "Stop it, so that the database can be upgraded.");
  try {
    takeSnapshot(sqlite, join(dataDir, `format-${formatOf(sqlite)}.backup`));
    migrate(sqlite, migrations);
  } catch (error) {
    throw new Failure(
      "unavailable",
      `Cannot upgrade ${databasePath(dataDir)} (${messageOf(error)}). It is whole, at format ${formatOf(sqlite)}. An upgrade needs free space for a copy of it.`,
    );
  } finally {
    release?.();
  }
}
