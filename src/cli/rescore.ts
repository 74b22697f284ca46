import type { Command } from "commander";
import { audit } from "../access/audit.ts";
import { cliCaller } from "../access/permissions.ts";
import { rescore } from "../emails/rescore.ts";
import { type JsonOption, jsonOption, wholeNumber, withCore } from "./context.ts";
import { counted, printJson } from "./terminal.ts";
import { withProgress } from "./with-progress.ts";

const DAY = 86_400_000;

export function define(command: Command): void {
  command
    .option("--days <number>", "only the mail of the last so many days", wholeNumber)
    .option("--dry-run", "count what would change, and change nothing")
    .option(...jsonOption)
    .addHelpText(
      "after",
      "\nLabels stay, and no alerts are raised. It is safe while the appliance runs, and to interrupt.",
    )
    .action(({ days, dryRun = false, json }: JsonOption & { days?: number; dryRun?: boolean }) =>
      withCore(command, async (core) => {
        const since = days === undefined ? 0 : Date.now() - days * DAY;
        const counts = await withProgress("Rescoring", (onStart) => rescore(core, { since, dryRun, onStart }));
        if (!dryRun) await core.store.write((tx) => audit(tx, cliCaller, "emails.rescored", null, counts));
        if (json) return printJson(counts);
        const changed = `${counts.changed.toLocaleString("en")} ${dryRun ? "would change" : "changed"}`;
        console.log(`${dryRun ? "Examined" : "Rescored"} ${counted(counts.examined, "email")}; ${changed}.`);
        for (const [move, count] of Object.entries(counts.moved)) {
          console.log(`  ${counted(count, "email")} from ${move.replace(">", " to ")}`);
        }
        if (counts.skipped > 0) {
          console.log(`Passed over ${counted(counts.skipped, "email")}: the raw message is gone or can't be analysed.`);
        }
      }),
    );
}
