import { resolve } from "node:path";
import type { Command } from "commander";
import { Failure } from "../config/failure.ts";
import { openArchive } from "../operations/backup/archive.ts";
import { type Verified, verifyDatabase } from "../operations/verify.ts";
import type { Connection } from "../store/connection.ts";
import { formatOf, latestFormat } from "../store/migrate.ts";
import { databasePath } from "../store/open.ts";
import { type JsonOption, jsonOption, settingsOf } from "./context.ts";
import { startProgress } from "./progress.ts";
import { counted, printable, printJson } from "./terminal.ts";

export function define(command: Command): void {
  command
    .argument("[file]", "a backup to check (default: the database, also while the appliance runs)")
    .option(...jsonOption)
    .action((given: string | undefined, { json }: JsonOption) => {
      const file = given === undefined ? databasePath(settingsOf(command).data_dir) : resolve(given);
      const connection = openArchive(file);
      let messages = 0;
      let parts: Verified[];
      try {
        if (formatOf(connection.sqlite) < latestFormat()) {
          throw new Failure(
            "conflict",
            `${file} has an older format. Restore it into an empty folder, which upgrades and checks it.`,
          );
        }
        const bar = startProgress("Verifying", countMessages(connection));
        parts = verifyDatabase(connection, () => {
          messages++;
          bar.advance();
        });
        bar.stop();
      } finally {
        connection.sqlite.close();
      }
      const ok = parts.every((part) => part.problems === 0);
      if (!ok) process.exitCode = 1;
      if (json) return printJson({ file, ok, raw_messages: messages, parts });
      for (const { part, problems, examples } of parts) {
        console.log(
          `${problems === 0 ? "ok    " : "FAILED"}  ${part.replace("_", " ")}${problems > 0 ? `: ${counted(problems, "problem")}` : ""}`,
        );
        for (const example of examples) console.log(`        ${printable(example)}`);
      }
      const verdict = ok
        ? `is sound, with ${counted(messages, "raw message")}`
        : "is damaged. Keep a copy of it, and restore a backup";
      console.log(`\n${printable(file)} ${verdict}.`);
    });
}

/** For the progress bar alone. If the table is damaged, the checks say so. */
function countMessages({ statement }: Connection): number {
  try {
    return Number(statement("select count(*) from messages").pluck().get());
  } catch {
    return 0;
  }
}
