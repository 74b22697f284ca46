import type { Command } from "commander";
import { audit } from "../access/audit.ts";
import { cliCaller } from "../access/permissions.ts";
import { Failure } from "../config/failure.ts";
import { shellWord } from "../config/shell-word.ts";
import { createImporter } from "../emails/importing.ts";
import { normaliseAddress } from "../honeypots/address.ts";
import { requireHoneypot } from "../honeypots/honeypots.ts";
import { honeypotIds } from "../honeypots/ids.ts";
import { matchRecipient } from "../honeypots/match.ts";
import type { Reader } from "../store/connection.ts";
import { type JsonOption, jsonOption, withCore } from "./context.ts";
import { eachMessage } from "./each-message.ts";
import { counted, printJson } from "./terminal.ts";

export function define(command: Command): void {
  command
    .argument("<path...>", ".eml files, mbox files, Maildirs or folders; - for standard input")
    .requiredOption("--honeypot <address>", "the honeypot that gets the mail, by address or id")
    .option(...jsonOption)
    .addHelpText(
      "after",
      "\nThe mail keeps its own dates and raises no alerts. What was imported before is passed over.",
    )
    .action((paths: string[], options: JsonOption & { honeypot: string }) =>
      withCore(command, async (core) => {
        const honeypot = honeypotFor(core.store, options.honeypot);
        const importOne = createImporter(core, honeypot);
        const count = { imported: 0, skipped: 0 };
        await eachMessage(paths, core.settings, {
          label: "Importing",
          work: ({ raw, date }) => importOne(raw, date),
          done: (isNew) => count[isNew ? "imported" : "skipped"]++,
        });
        await core.store.write((tx) => audit(tx, cliCaller, "emails.imported", honeypotIds.format(honeypot.id), count));
        const skipped = count.skipped > 0 ? `; ${count.skipped.toLocaleString("en")} had been imported before` : "";
        if (options.json) printJson(count);
        else console.log(`Imported ${counted(count.imported, "message")}${skipped}.`);
      }),
    );
}

function honeypotFor(reader: Reader, named: string) {
  if (!normaliseAddress(named)) return requireHoneypot(reader, named);
  const match = matchRecipient(reader, named);
  if (match.kind === "honeypot") return requireHoneypot(reader, honeypotIds.format(match.id));
  throw new Failure(
    "not_found",
    `No honeypot has the address ${named}. Add it with: sundew honeypots add ${shellWord(named)}`,
  );
}
