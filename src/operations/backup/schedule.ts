// Scheduled backups. The files in the folder are the schedule's only memory, so a restart neither skips nor repeats one.
import { mkdirSync, readdirSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join, resolve } from "node:path";
import { messageOf } from "../../config/failure.ts";
import type { Log } from "../../config/log.ts";
import { getMeta, setMeta } from "../../store/meta.ts";
import { HOUR } from "../wording.ts";
import { type BackupNeeds, noteBackup, stampOf, writeBackup } from "./write.ts";

/** Why the last scheduled backup failed; empty if it did not. */
export const BACKUP_ERROR = "backup_error";

const FINISHED = /^scheduled-\d{8}T\d{6}Z\.backup$/;
const UNFINISHED = /^scheduled-\d{8}T\d{6}Z\.backup\.\w+\.partial(-\w+)?$/;
const nameAt = (time: number) => `scheduled-${stampOf(Math.max(0, time))}.backup`;

/** Returns a function that writes a backup if one is due. */
export function createBackupSchedule(
  needs: BackupNeeds & { readonly log: Log },
  interval: number,
  signal: AbortSignal,
) {
  const { settings, store, log } = needs;
  const folder = resolve(settings.backup.folder ?? join(settings.data_dir, "backups"));
  const remove = (names: string[]) => Promise.all(names.map((name) => rm(join(folder, name), { force: true })));
  let retryAt = 0;

  async function backUpIfDue(): Promise<void> {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    const names = readdirSync(folder).sort();
    const name = nameAt(Date.now());
    // One that is dated in the future, by a clock that was wrong, neither delays a backup nor pushes out a good one.
    const past = names.filter((each) => FINISHED.test(each) && each <= name);
    if (past.some((each) => each > nameAt(Date.now() - interval))) return;
    await remove(names.filter((each) => UNFINISHED.test(each)));
    log.info(await writeBackup(needs, join(folder, name), signal), "wrote a backup");
    await noteBackup(store);
    const older = past.filter((each) => each !== name);
    await remove(older.slice(0, Math.max(0, older.length + 1 - settings.backup.keep)));
  }

  return async (): Promise<void> => {
    if (performance.now() < retryAt) return;
    const problem = await backUpIfDue().then(() => "", messageOf);
    if (signal.aborted) return;
    if (problem) {
      log.error({ problem }, "cannot write the scheduled backup");
      retryAt = performance.now() + Math.min(interval, HOUR);
    }
    if (problem !== (getMeta(store, BACKUP_ERROR) ?? "")) await store.write((tx) => setMeta(tx, BACKUP_ERROR, problem));
  };
}
