import { join, resolve } from "node:path";
import type { Command } from "commander";
import { keyList } from "../access/key-shapes.ts";
import { type RestoreOptions, restoreBackup } from "../operations/backup/restore.ts";
import { createCounter } from "../operations/counts.ts";
import { openStore } from "../store/store.ts";
import { invocationOf, type JsonOption, jsonOption, settingsOf } from "./context.ts";
import { printTable } from "./table.ts";
import { counted, printable, printJson } from "./terminal.ts";

export function define(command: Command): void {
  command
    .argument("<file>", "a backup, or the snapshot from before an upgrade")
    .option("--force", "replace existing data, which is moved to a folder beside it")
    .option("--allow-damaged", "restore a backup that does not pass `sundew verify`")
    .option(...jsonOption)
    .action(async (file: string, options: RestoreOptions & JsonOption) => {
      const { data_dir } = settingsOf(command);
      const { files, replaced } = await restoreBackup(resolve(file), data_dir, options);
      const store = openStore(data_dir);
      const live = (key: { expires_at: string | null }) =>
        key.expires_at === null || Date.parse(key.expires_at) > Date.now();
      const keys = store.all(keyList.rows).map(keyList.present).filter(live);
      const { emails, honeypots } = await Promise.resolve(createCounter(store)()).finally(store.close);
      if (options.json) return printJson({ data_dir, emails, honeypots, files, replaced, keys });

      const say = (line: string) => console.log(printable(line));
      say(`Restored ${counted(emails, "email")} and ${counted(honeypots, "honeypot")} into ${data_dir}.`);
      for (const { name, origin } of files)
        say(`Restored ${join(data_dir, name)}${origin ? `, which was ${origin}` : ""}.`);
      if (replaced) say(`What was there before is in ${replaced}. Delete it when you no longer need it.`);
      say("Everyone has to sign in again.");
      if (keys.length === 0) return;
      console.log("\nThese API keys work, even if they were revoked or regenerated after the backup:\n");
      printTable(
        ["id", "name", "starts with", "permissions"],
        keys.map((key) => [key.key_id, key.name, key.prefix, key.permissions.join(",")]),
      );
      console.log(`\nEnd one with: ${invocationOf(command)} keys revoke ID`);
    });
}
