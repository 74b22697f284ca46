import { type Command, Option } from "commander";
import { cliCaller } from "../access/permissions.ts";
import { createHoneypot, resolveHoneypot, updateHoneypot } from "../honeypots/honeypots.ts";
import { honeypotIds } from "../honeypots/ids.ts";
import { removeHoneypots } from "../honeypots/removal.ts";
import { type Honeypot, HoneypotChanges, NewHoneypot, presentHoneypot } from "../honeypots/shapes.ts";
import { type Status, statuses } from "../honeypots/tables.ts";
import { validated } from "../http/validate.ts";
import { db } from "../store/sql.ts";
import { commaList, type JsonOption, jsonOption, wholeNumber, withCore, withStore } from "./context.ts";
import { define as defineGenerate } from "./honeypots-generate.ts";
import { define as defineImport } from "./honeypots-import.ts";
import { printTable } from "./table.ts";
import { counted, printJson, remark } from "./terminal.ts";

interface Fields extends JsonOption {
  readonly purpose?: string;
  readonly description?: string;
  readonly category?: string;
  readonly priority?: string;
  readonly tags?: string[];
  readonly status?: Status;
  readonly alerts?: boolean;
  readonly threshold?: number;
  readonly givenTo?: string;
  readonly expectedSenders?: string[];
}

export function define(command: Command): void {
  withFields(command.command("add <address...>"))
    .description("Add honeypots. '*@example.org' catches a whole domain")
    .action((addresses: string[], options: Fields) =>
      withStore(command, async (store) => {
        const purpose =
          options.purpose ?? (options.givenTo || options.expectedSenders ? "leak-detection" : "monitoring");
        const given = addresses.map((email_address) =>
          validated(NewHoneypot, { ...changesOf(options), email_address, purpose }),
        );
        const added = await store.write((tx) => given.map((each) => createHoneypot(tx, cliCaller, each)));
        if (options.json) printJson(added.length === 1 ? added[0] : added);
        else printHoneypots(added);
      }),
    );

  command
    .command("list")
    .description("List the honeypots")
    .addOption(new Option("--status <status>", "only those with this status").choices(statuses))
    .option("--purpose <name>", "only those with this purpose")
    .option(...jsonOption)
    .action(({ status, purpose, json }: Fields) =>
      withStore(command, (store) => {
        const query = db
          .selectFrom("honeypots")
          .selectAll()
          .where((eb) => eb.and({ status, purpose }))
          .orderBy("id");
        (json ? printJson : printHoneypots)(store.all(query).map(presentHoneypot));
      }),
    );

  withFields(command.command("update <id-or-address>"))
    .description("Change a honeypot")
    .action((which: string, options: Fields, update: Command) => {
      if (Object.keys(changesOf(options)).length === 0) update.error("error: name something to change");
      return withStore(command, async (store) => {
        const changes = validated(HoneypotChanges, changesOf(options));
        const id = honeypotIds.format(resolveHoneypot(store, which));
        const honeypot = await store.write((tx) => updateHoneypot(tx, cliCaller, id, changes));
        if (options.json) printJson(honeypot);
        else printHoneypots([honeypot]);
      });
    });

  command
    .command("remove <id-or-address...>")
    .description("Remove honeypots. Their emails are kept")
    .option("--purge", "delete their emails too")
    .option(...jsonOption)
    .action((which: string[], { purge = false, json }: JsonOption & { purge?: boolean }) =>
      withCore(command, async (core) => {
        const ids = [...new Set(which.map((each) => honeypotIds.format(resolveHoneypot(core.store, each))))];
        const purged = await removeHoneypots(core, cliCaller, ids, purge);
        if (json) printJson({ removed: ids, purged_emails: purged });
        else remark(`Removed ${counted(ids.length, "honeypot")}${purge ? ` and ${counted(purged, "email")}` : ""}.`);
      }),
    );

  defineGenerate(command.command("generate"));
  defineImport(command.command("import"));
}

function withFields(command: Command): Command {
  return command
    .option("--purpose <name>", "such as monitoring (the default for a new one) or leak-detection")
    .option("--description <text>", "a note, such as where the address is published")
    .option("--category <text>", "free text")
    .option("--priority <text>", "such as low, medium, high or critical")
    .option("--tags <list>", "separated by commas", commaList)
    .addOption(new Option("--status <status>", "active by default").choices(statuses))
    .option("--alerts", "raise threat.detected for its mail (the default for a new one)")
    .option("--no-alerts", "do not")
    .option("--threshold <score>", "the threat score from which it alerts, 0 to 100", wholeNumber)
    .option("--given-to <name>", "who was given the address, for leak detection")
    .option("--expected-senders <list>", "the domains and addresses whose mail is no leak", commaList)
    .option(...jsonOption);
}

function changesOf({ json: _, alerts, threshold, givenTo, expectedSenders, ...same }: Fields): object {
  const changes = {
    ...same,
    given_to: givenTo,
    expected_senders: expectedSenders,
    alerts: (alerts ?? threshold) === undefined ? undefined : { enabled: alerts, threat_threshold: threshold },
  };
  return Object.fromEntries(Object.entries(changes).filter(([, value]) => value !== undefined));
}

function printHoneypots(honeypots: readonly Honeypot[]): void {
  printTable(
    ["id", "address", "purpose", "status", "alerts", "tags"],
    honeypots.map(({ id, email_address, purpose, status, alerts, tags }) => [
      id,
      email_address,
      purpose,
      status,
      alerts.enabled ? `from ${alerts.threat_threshold}` : "off",
      tags.join(",") || null,
    ]),
  );
}
