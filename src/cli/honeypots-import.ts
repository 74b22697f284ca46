import { buffer } from "node:stream/consumers";
import type { Command } from "commander";
import { cliCaller } from "../access/permissions.ts";
import { addMissing, readHoneypotSheet } from "../honeypots/importing.ts";
import { type JsonOption, jsonOption, withStore } from "./context.ts";
import { readNamedFile } from "./files.ts";
import { startProgress } from "./progress.ts";
import { counted, printJson, remark } from "./terminal.ts";

export function define(command: Command): void {
  command
    .description("Add the honeypots in a CSV or XLSX file, or in a list of one address a line")
    .argument("<file>", "or - for standard input")
    .option("--purpose <name>", "for rows that name none", "monitoring")
    .option(...jsonOption)
    .addHelpText(
      "after",
      `
The header names the columns: email_address, and any of purpose, description, category, priority, tags, status,
alerts, threat_threshold, given_to and expected_senders. If a row is wrong, nothing is added. Addresses that
are honeypots already are left as they are.`,
    )
    .action(async (file: string, { purpose, json }: JsonOption & { purpose: string }) => {
      const bytes = file === "-" ? await buffer(process.stdin) : readNamedFile(file);
      const { honeypots, notes } = await readHoneypotSheet(bytes, purpose);
      for (const note of notes) remark(note);
      await withStore(command, async (store) => {
        const progress = startProgress("Adding", honeypots.length);
        const { created, skipped } = await addMissing(store, cliCaller, honeypots, progress.advance).finally(
          progress.stop,
        );
        if (json) printJson({ created, skipped });
        else
          console.log(
            `Added ${counted(created.length, "honeypot")}${skipped.length > 0 ? `; ${skipped.length} existed already` : ""}.`,
          );
      });
    });
}
