import { join } from "node:path";
import Database from "better-sqlite3";
import { codeOf, Failure } from "../config/failure.ts";

/**
 * Claims a data folder for a server, a migration or a restore, and returns the function that lets it go.
 * The claim is SQLite's lock on an empty file, so the system drops it when the process dies, however that happens.
 */
export function claimDataDir(dataDir: string, fix: string): () => void {
  const file = new Database(join(dataDir, "sundew.lock"), { timeout: 0 });
  try {
    file.pragma("journal_mode = off");
    file.exec("begin exclusive");
  } catch (error) {
    file.close();
    if (!codeOf(error).startsWith("SQLITE_BUSY")) throw error;
    throw new Failure("conflict", `Another Sundew is running on ${dataDir}. ${fix}`);
  }
  return () => file.close();
}
