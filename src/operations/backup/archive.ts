// A backup is a copy of the database with one more table, which holds the config file and the TLS files. So it is one
// file, which `sqlite3` can open, and a plain copy of a database is a backup without those files.
import { existsSync } from "node:fs";
import Database from "better-sqlite3";
import { codeOf, Failure, messageOf } from "../../config/failure.ts";
import { type Connection, connectReadOnly } from "../../store/connection.ts";
import { formatOf } from "../../store/migrate.ts";
import { refuseNewer } from "../../store/open.ts";

export interface KeptFile {
  /** Where a restore puts it, within the data folder. */
  readonly name: string;
  /** Where it was, if that was outside the data folder. */
  readonly origin: string | null;
  readonly content: Uint8Array;
}

const PAGES_AT_ONCE = 2000;

/** Opens a database or a backup for reading, and throws a Failure unless this Sundew can read it. */
export function openArchive(path: string): Connection {
  if (!existsSync(path)) throw new Failure("not_found", `${path} does not exist. Check the path and the data folder.`);
  let connection: Connection | undefined;
  try {
    connection = connectReadOnly(path);
    const format = formatOf(connection.sqlite);
    if (format === 0 || !hasTable(connection.sqlite, "raw_messages")) throw new Error("it lacks Sundew's tables");
    refuseNewer(path, format);
    return connection;
  } catch (error) {
    connection?.sqlite.close();
    if (error instanceof Failure) throw error;
    const problem = /CORRUPT/.test(codeOf(error))
      ? "is damaged or cut short"
      : "can't be read as a Sundew database or backup";
    throw new Failure("validation_error", `${path} ${problem} (${messageOf(error)}).`);
  }
}

/** Copies `source` as it was at one moment, and returns the copy, open. */
export async function copyDatabase(source: string, target: string): Promise<Database.Database> {
  const { sqlite } = openArchive(source);
  try {
    // Without a transaction of its own, the copy would start again after each write by the server.
    sqlite.exec("begin; select 1 from sqlite_schema limit 1");
    await sqlite.backup(target, { progress: () => PAGES_AT_ONCE });
  } finally {
    sqlite.close();
  }
  const copy = new Database(target);
  copy.pragma("journal_mode = delete");
  return copy;
}

export function addFiles(copy: Database.Database, files: readonly KeptFile[]): void {
  copy.transaction(() => {
    takeFiles(copy);
    copy.exec("create table backup_files (name text primary key, origin text, content blob not null) strict");
    const insert = copy.prepare("insert or ignore into backup_files values (:name, :origin, :content)");
    for (const file of files) insert.run(file);
  })();
}

/** Removes the files from a copy, leaving no trace of the keys in its free pages. */
export function takeFiles(copy: Database.Database): KeptFile[] {
  if (!hasTable(copy, "backup_files")) return [];
  const files = copy.prepare<[], KeptFile>("select name, origin, content from backup_files order by name").all();
  copy.exec("pragma secure_delete = on; drop table backup_files; pragma secure_delete = off");
  return files;
}

function hasTable(sqlite: Database.Database, name: string): boolean {
  return sqlite.prepare("select 1 from sqlite_schema where name = ?").get(name) !== undefined;
}
