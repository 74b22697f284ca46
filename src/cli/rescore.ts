import type { Command } from "commander";
import { audit } from "../access/audit.ts";
import { cliCaller } from "../access/permissions.ts";
import { rescore } from "../emails/rescore.ts";
import { type JsonOption, jsonOption, wholeNumber, withCore } from "./context.ts";
import { type Progress, startProgress } from "./progress.ts";
import { counted, printJson } from "./terminal.ts";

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
        let progress: Progress | undefined;
        const onStart = (total: number) => {
          progress = startProgress("Rescoring", total);
          return progress.advance;
        };
        const since = days === undefined ? 0 : Date.now() - days * DAY;
        const counts = await rescore(core, { since, dryRun, onStart }).finally(() => progress?.stop());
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
