// A restore prepares and checks a copy beside the database, and swaps it in last. What it replaces is moved, not deleted.
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import Database from "better-sqlite3";
import { audit } from "../../access/audit.ts";
import { cliCaller } from "../../access/permissions.ts";
import { endAllSignIns } from "../../access/sign-in.ts";
import { Failure } from "../../config/failure.ts";
import { connect } from "../../store/connection.ts";
import { claimDataDir } from "../../store/lock.ts";
import { migrate } from "../../store/migrate.ts";
import { databasePath, prepareDataDir } from "../../store/open.ts";
import { beginDraft, discardDraft, publishDraft } from "../../store/snapshot.ts";
import { createWriter } from "../../store/writer.ts";
import { verifyDatabase } from "../verify.ts";
import { copyDatabase, type KeptFile, takeFiles } from "./archive.ts";
import { stampOf } from "./write.ts";

export interface RestoreOptions {
  /** Replace existing data. */
  readonly force?: boolean;
  readonly allowDamaged?: boolean;
}

export interface Restored {
  readonly files: readonly Omit<KeptFile, "content">[];
  /** The folder that now holds what was there before. */
  readonly replaced: string | null;
}

export async function restoreBackup(source: string, dataDir: string, options: RestoreOptions): Promise<Restored> {
  prepareDataDir(dataDir);
  const release = claimDataDir(dataDir, "Stop it before restoring.");
  const database = databasePath(dataDir);
  const draft = `${database}.restoring`;
  const refuseToReplace = (paths: readonly string[]) => {
    if (options.force || paths.length === 0) return;
    throw new Failure(
      "conflict",
      `${paths[0]} exists already. Restore into an empty folder, or add --force, which moves it aside.`,
    );
  };
  try {
    refuseToReplace([database].filter(existsSync));
    beginDraft(draft);
    const files = await prepareCopy(source, draft, { ...options, sequences: sequencesOf(database) });
    const placed = files.map((file) => ({ ...file, path: placeOf(dataDir, file.name) }));
    const changed = placed.filter(({ path, content }) => !existsSync(path) || !readFileSync(path).equals(content));
    const inTheWay = changed.map((file) => file.path).filter(existsSync);
    refuseToReplace(inTheWay);

    const replaced = moveAside(dataDir, [
      ...inTheWay,
      ...["", "-wal", "-shm"].map((end) => database + end).filter(existsSync),
    ]);
    for (const { path, content } of changed) {
      mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
      writeFileSync(path, content, { mode: 0o600, flag: "wx", flush: true });
    }
    publishDraft(draft, database);
    return { replaced, files: files.map(({ name, origin }) => ({ name, origin })) };
  } finally {
    discardDraft(draft);
    release();
  }
}

interface Sequence {
  readonly name: string;
  readonly seq: number;
}

async function prepareCopy(source: string, draft: string, options: RestoreOptions & { sequences: Sequence[] }) {
  const sqlite = await copyDatabase(source, draft);
  try {
    const files = takeFiles(sqlite);
    migrate(sqlite);
    const connection = connect(sqlite);
    const damage = options.allowDamaged ? undefined : verifyDatabase(connection).find((part) => part.problems > 0);
    if (damage) {
      throw new Failure(
        "validation_error",
        `${source} is damaged: ${damage.examples[0]} Nothing was changed. Use another backup, or add --allow-damaged.`,
      );
    }
    await createWriter(connection)((tx) => {
      for (const { name, seq } of options.sequences) {
        const raised = tx.statement("update sqlite_sequence set seq = max(seq, ?) where name = ?").run(seq, name);
        if (raised.changes === 0) tx.statement("insert into sqlite_sequence values (?, ?)").run(name, BigInt(seq));
      }
      endAllSignIns(tx);
      audit(tx, cliCaller, "backup.restored", null, { file: source });
    });
    return files;
  } finally {
    sqlite.close();
  }
}

/** The ids that the replaced database gave out. Clients have seen them, so they are not used again. */
function sequencesOf(database: string): Sequence[] {
  if (!existsSync(database)) return [];
  let sqlite: Database.Database | undefined;
  try {
    // Opened for writing, so that closing it folds its WAL into it before it is moved.
    sqlite = new Database(database);
    return sqlite.prepare<[], Sequence>("select name, seq from sqlite_sequence").all();
  } catch {
    // That it can't be read is a usual reason to restore.
    return [];
  } finally {
    sqlite?.close();
  }
}

function placeOf(dataDir: string, name: string): string {
  const path = resolve(dataDir, name);
  if (path.startsWith(`${dataDir}/`) && !/^sundew\.(db|lock)/.test(relative(dataDir, path))) return path;
  throw new Failure(
    "validation_error",
    `The backup holds a file named ${JSON.stringify(name)}, which Sundew never writes.`,
  );
}

function moveAside(dataDir: string, paths: readonly string[]): string | null {
  if (paths.length === 0) return null;
  const folder = mkdtempSync(join(dataDir, `replaced-${stampOf(Date.now())}-`));
  for (const path of paths) {
    const target = join(folder, relative(dataDir, path));
    mkdirSync(dirname(target), { recursive: true, mode: 0o700 });
    renameSync(path, target);
  }
  return folder;
}
