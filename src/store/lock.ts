import { existsSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { codeOf, Failure } from "../config/failure.ts";

const lockPath = (dataDir: string) => join(dataDir, "sundew.lock");
const isBusy = (error: unknown) => codeOf(error).startsWith("SQLITE_BUSY");

/**
 * Claims a data folder for a server, a migration or a restore, and returns the function that lets it go.
 * The claim is SQLite's lock on an empty file, so the system drops it when the process dies, however that happens.
 */
export function claimDataDir(dataDir: string, fix: string): () => void {
  // The wait outlasts a look by `isClaimed`.
  const file = new Database(lockPath(dataDir), { timeout: 100 });
  try {
    file.pragma("journal_mode = off");
    file.exec("begin exclusive");
  } catch (error) {
    file.close();
    if (!isBusy(error)) throw error;
    throw new Failure("conflict", `Another Sundew is running on ${dataDir}. ${fix}`);
  }
  return () => file.close();
}

export function isClaimed(dataDir: string): boolean {
  if (!existsSync(lockPath(dataDir))) return false;
  const file = new Database(lockPath(dataDir), { readonly: true, timeout: 0 });
  try {
    file.pragma("user_version");
    return false;
  } catch (error) {
    if (isBusy(error)) return true;
    throw error;
  } finally {
    file.close();
  }
}
