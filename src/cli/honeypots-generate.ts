import { buffer } from "node:stream/consumers";
import type { Command } from "commander";
import { cliCaller } from "../access/permissions.ts";
import { generateHoneypots, type Order } from "../honeypots/generate.ts";
import { readVendorSheet } from "../honeypots/generate-vendors.ts";
import { commaList, type JsonOption, jsonOption, wholeNumber, withStore } from "./context.ts";
import { readNamedFile } from "./files.ts";
import { startProgress } from "./progress.ts";
import { printTable } from "./table.ts";
import { counted, printJson, remark } from "./terminal.ts";

const MAX_COUNT = 100_000;

export function define(command: Command): void {
  command
    .description("Add honeypots with believable, unguessable addresses: a number of them, or one for each vendor")
    .argument("[vendors]", "a CSV or XLSX file of names and domains, or - for standard input")
    .requiredOption("--domain <domain>", "the domain of the new addresses")
    .option("--count <number>", "how many, with no list of vendors (default: 1)", wholeNumber)
    .option("--purpose <name>", "with no list of vendors (default: monitoring)")
    .option("--tags <a,b>", "for each new honeypot", commaList)
    .option(...jsonOption)
    .addHelpText(
      "after",
      `
The list has the columns name and domain; a vendor may have several domains. Each vendor gets a leak-detection
address that expects mail from those domains only. One that has an address in --domain already keeps it.`,
    )
    .action(async (file: string | undefined, options: JsonOption & Order) => {
      if (options.count === 0 || (options.count ?? 1) > MAX_COUNT)
        command.error(`--count must be from 1 to ${MAX_COUNT}.`, { exitCode: 2 });
      const sheet =
        file === undefined
          ? undefined
          : await readVendorSheet(file === "-" ? await buffer(process.stdin) : readNamedFile(file));
      for (const note of sheet?.notes ?? []) remark(note);
      await withStore(command, async (store) => {
        const progress = startProgress("Adding", sheet?.vendors.length ?? options.count ?? 1);
        const order = { ...options, vendors: sheet?.vendors };
        const { created, existing } = await generateHoneypots(store, cliCaller, order, progress.advance).finally(
          progress.stop,
        );
        const all = [...existing, ...created];
        if (options.json) printJson(all);
        else if (!sheet) console.log(all.map((each) => each.email_address).join("\n"));
        else
          printTable(
            ["Vendor", "Address", "Expected senders"],
            all.map((each) => [each.given_to ?? "", each.email_address, each.expected_senders.join(" ")]),
          );
        remark(
          `Added ${counted(created.length, "honeypot")}${existing.length > 0 ? `; ${existing.length} existed already` : ""}.`,
        );
      });
    });
}
