import { type Command, Option } from "commander";
import { userIds } from "../access/ids.ts";
import { type IssuedKey, keyList, NewKey } from "../access/key-shapes.ts";
import { createKey, regenerateKey, revokeKey } from "../access/keys.ts";
import { cliCaller } from "../access/permissions.ts";
import { plans } from "../access/plans.ts";
import { requireUserByEmail } from "../access/users.ts";
import { Failure } from "../config/failure.ts";
import { permissions } from "../http/caller.ts";
import { isoTime } from "../http/shapes.ts";
import { parsePeriod, parseTime } from "../http/time.ts";
import { validated } from "../http/validate.ts";
import type { Store } from "../store/store.ts";
import { commaList, type JsonOption, jsonOption, wholeNumber, withStore } from "./context.ts";
import { printTable } from "./table.ts";
import { printJson, remark } from "./terminal.ts";

interface CreateOptions extends JsonOption {
  readonly name: string;
  readonly permissions: string[];
  readonly plan?: string;
  readonly user?: string;
  readonly expires?: string;
  readonly perMinute?: number;
  readonly perHour?: number;
  readonly perDay?: number;
}

export function define(command: Command): void {
  command
    .command("create")
    .description("Create a key and print its secret, which is shown this once")
    .requiredOption("--name <name>", "what it is for")
    .requiredOption("--permissions <list>", `separated by commas: ${permissions.join(", ")}`, commaList)
    .addOption(new Option("--plan <plan>", "presets the rate limits (default: enterprise, with none)").choices(plans))
    .option("--per-minute <calls>", "overrides the plan; 0 is unlimited", wholeNumber)
    .option("--per-hour <calls>", "overrides the plan; 0 is unlimited", wholeNumber)
    .option("--per-day <calls>", "overrides the plan; 0 is unlimited", wholeNumber)
    .option("--user <email>", "its owner (default: the built-in system account)")
    .option("--expires <when>", "a date, or a period from now such as 90d")
    .option(...jsonOption)
    .action((options: CreateOptions) =>
      withStore(command, async (store) => {
        const given = validated(NewKey, newKeyOf(store, options));
        printIssued(await store.write((tx) => createKey(tx, cliCaller, given)), options);
      }),
    );

  command
    .command("list")
    .description("List the keys, without their secrets")
    .option(...jsonOption)
    .action((options: JsonOption) =>
      withStore(command, (store) => {
        const keys = store.all(keyList.rows).map(keyList.present);
        if (options.json) return printJson(keys);
        printTable(
          ["id", "name", "starts with", "permissions", "plan", "last used", "expires"],
          keys.map((key) => [
            key.key_id,
            key.name,
            key.prefix,
            key.permissions.join(","),
            key.plan,
            key.last_used_at,
            key.expires_at,
          ]),
        );
      }),
    );

  command
    .command("revoke <id>")
    .description("Delete a key. It stops working at once")
    .option(...jsonOption)
    .action((id: string, options: JsonOption) =>
      withStore(command, async (store) => {
        await store.write((tx) => revokeKey(tx, cliCaller, id));
        if (options.json) printJson({ key_id: id, revoked: true });
        else remark(`Revoked ${id}.`);
      }),
    );

  command
    .command("regenerate <id>")
    .description("Give a key a new secret. The old one stops working at once")
    .option(...jsonOption)
    .action((id: string, options: JsonOption) =>
      withStore(command, async (store) =>
        printIssued(await store.write((tx) => regenerateKey(tx, cliCaller, id)), options),
      ),
    );
}

function newKeyOf(store: Store, options: CreateOptions): unknown {
  const owner = options.user === undefined ? undefined : requireUserByEmail(store, options.user);
  const limits = { per_minute: options.perMinute, per_hour: options.perHour, per_day: options.perDay };
  return {
    name: options.name,
    permissions: options.permissions,
    plan: options.plan,
    user_id: owner && userIds.format(owner.id),
    expires_at: options.expires && isoTime(expiryOf(options.expires)),
    rate_limit: Object.fromEntries(Object.entries(limits).filter(([, calls]) => calls !== undefined)),
  };
}

function expiryOf(text: string): number {
  const period = parsePeriod(text);
  const time = period ? Date.now() + period : parseTime(text)?.start;
  if (time !== undefined) return time;
  throw new Failure(
    "validation_error",
    `--expires takes a date such as 2030-06-30 or a period such as 90d, not ${text}.`,
  );
}

/** The secret alone goes to stdout, so that `KEY=$(sundew keys create …)` works. */
function printIssued(key: IssuedKey, { json }: JsonOption): void {
  if (json) {
    printJson(key);
    return;
  }
  remark(`The secret of ${key.key_id} (${key.name}) is shown this once:`);
  console.log(key.key);
}
