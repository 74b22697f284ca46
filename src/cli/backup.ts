import { existsSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Command } from "commander";
import { audit } from "../access/audit.ts";
import { cliCaller } from "../access/permissions.ts";
import { Failure } from "../config/failure.ts";
import { openArchive } from "../operations/backup/archive.ts";
import { noteBackup, stampOf, writeBackup } from "../operations/backup/write.ts";
import { sizeInWords } from "../operations/wording.ts";
import { databasePath } from "../store/open.ts";
import { type JsonOption, jsonOption, settingsOf, withStore } from "./context.ts";
import { printable, printJson, remark } from "./terminal.ts";

interface Options extends JsonOption {
  readonly force?: boolean;
}

export function define(command: Command): void {
  command
    .argument("<file>", "the file to write, or a folder for a file named after the time")
    .option("--force", "replace the file if it exists")
    .option(...jsonOption)
    .action((file: string, options: Options) => {
      // A mistyped data folder would otherwise be created, and give a backup of nothing.
      openArchive(databasePath(settingsOf(command).data_dir)).sqlite.close();
      const target = targetOf(resolve(file), options);
      const interrupted = new AbortController();
      for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => interrupted.abort());
      return withStore(command, async (store, settings) => {
        const backup = await writeBackup({ settings, store }, target, interrupted.signal);
        const contents = ["the database", ...backup.files].join(", ");
        if (options.json) printJson(backup);
        else console.log(printable(`Wrote ${backup.file} (${sizeInWords(backup.bytes)}): ${contents}.`));
        await Promise.all([
          noteBackup(store),
          store.write((tx) => audit(tx, cliCaller, "backup.created", null, { file: target })),
        ]).catch(() => remark("The backup is complete, but the database could not take a note of it."));
      });
    });
}

function targetOf(path: string, { force }: Options): string {
  const found = existsSync(path) ? statSync(path) : undefined;
  if (found?.isDirectory()) return join(path, `sundew-${stampOf(Date.now())}.backup`);
  if (found && !found.isFile()) throw new Failure("conflict", `${path} is not a regular file. Choose another name.`);
  if (found && !force) throw new Failure("conflict", `${path} exists already. Choose another name, or add --force.`);
  return path;
}
