import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { existsSync, readFileSync, realpathSync, statfsSync, statSync } from "node:fs";
import { basename, dirname, extname, join, relative, resolve } from "node:path";
import { Worker } from "node:worker_threads";
import { codeOf, Failure, messageOf } from "../../config/failure.ts";
import { workerPath } from "../../config/package.ts";
import type { Settings } from "../../config/settings.ts";
import { setMeta } from "../../store/meta.ts";
import { beginDraft, discardDraft } from "../../store/snapshot.ts";
import { measureSpace } from "../../store/space.ts";
import type { Store } from "../../store/store.ts";
import { measurePages } from "../disk.ts";
import { sizeInWords } from "../wording.ts";
import type { KeptFile } from "./archive.ts";

export interface BackupOrder {
  readonly source: string;
  readonly draft: string;
  readonly target: string;
  readonly files: readonly KeptFile[];
}

export interface BackupNeeds {
  readonly settings: Settings;
  readonly store: Store;
}

export interface Backup {
  readonly file: string;
  readonly bytes: number;
  /** What it holds beside the database. */
  readonly files: readonly string[];
}

export const LAST_BACKUP = "last_backup";

/** As in 20270115T093000Z, which sorts by time and suits any file system. */
export function stampOf(time: number): string {
  return new Date(time).toISOString().replace(/[-:]|\.\d+/g, "");
}

/** Replaces `target` once the backup is complete, and leaves nothing behind if it fails. */
export async function writeBackup(needs: BackupNeeds, target: string, signal?: AbortSignal): Promise<Backup> {
  const { settings, store } = needs;
  const draft = `${target}.${randomBytes(4).toString("hex")}.partial`;
  let worker: Worker | undefined;
  try {
    refuseUnfit(needs, target);
    const order: BackupOrder = { source: store.path, draft, target, files: gatherFiles(settings) };
    beginDraft(draft);
    worker = new Worker(workerPath("backup"), { workerData: order, execArgv: [] });
    await once(worker, "exit", { signal });
    return { file: target, bytes: statSync(target).size, files: order.files.map((file) => file.name) };
  } catch (error) {
    await worker?.terminate();
    if (existsSync(draft)) discardDraft(draft);
    if (error instanceof Failure) throw error;
    throw new Failure("unavailable", `Cannot write the backup ${target} (${codeOf(error) || messageOf(error)}).`);
  }
}

export function noteBackup(store: Store): Promise<void> {
  return store.write((tx) => setMeta(tx, LAST_BACKUP, Date.now()));
}

function refuseUnfit({ settings, store }: BackupNeeds, target: string): void {
  const folder = realpathSync(dirname(target));
  if (folder === realpathSync(settings.data_dir) && /^sundew\.(db(-\w+)?|lock|yaml)$/.test(basename(target))) {
    throw new Failure("conflict", `${target} is one of Sundew's own files. Choose another name.`);
  }
  const { bavail, bsize } = statfsSync(folder);
  // On the database's own disk, a backup must not take the room that mail needs.
  const shared = statSync(folder).dev === statSync(store.path).dev;
  const needed =
    measurePages(store).totalBytes + (shared ? measureSpace(store, settings.storage.min_free).reserveBytes : 0);
  if (bavail * bsize >= needed) return;
  throw new Failure(
    "unavailable",
    `A backup needs ${sizeInWords(needed)} free in ${folder}, which has ${sizeInWords(bavail * bsize)}.`,
  );
}

function gatherFiles({ data_dir, config_file, smtp, http, syslog }: Settings): KeptFile[] {
  const made = ["smtp.crt", "smtp.key"].map((name) => join(data_dir, "tls", name)).filter(existsSync);
  const own = {
    "smtp-cert": smtp.tls_cert,
    "smtp-key": smtp.tls_key,
    "http-cert": http.tls_cert,
    "http-key": http.tls_key,
    "syslog-ca": syslog.tls_ca,
    "syslog-cert": syslog.tls_cert,
    "syslog-key": syslog.tls_key,
  };
  const keep = (path: string, elsewhere: string): KeptFile => {
    const name = relative(data_dir, path);
    const outside = name.startsWith("../");
    try {
      return { name: outside ? elsewhere : name, origin: outside ? path : null, content: readFileSync(path) };
    } catch (error) {
      throw new Failure("unavailable", `Cannot read ${path} for the backup (${codeOf(error)}).`);
    }
  };
  return [
    ...(config_file ? [keep(config_file, "sundew.yaml")] : []),
    ...made.map((path) => keep(path, "")),
    ...Object.entries(own).flatMap(([name, path]) =>
      path ? keep(resolve(path), `restored/${name}${extname(path)}`) : [],
    ),
  ];
}
