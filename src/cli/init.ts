import { existsSync, writeFileSync } from "node:fs";
import { type Command, InvalidArgumentError } from "commander";
import { createKey } from "../access/keys.ts";
import { cliCaller } from "../access/permissions.ts";
import { createUser } from "../access/users.ts";
import { codeOf, Failure } from "../config/failure.ts";
import { configPath, loadSettings } from "../config/load.ts";
import { exampleConfig } from "../config/reference.ts";
import { shellWord } from "../config/shell-word.ts";
import { normaliseDomain } from "../honeypots/address.ts";
import { openStore } from "../store/store.ts";
import { invocationOf, type JsonOption, jsonOption, sourcesOf } from "./context.ts";
import { printJson } from "./terminal.ts";

interface Options extends JsonOption {
  readonly domain?: string;
  readonly admin?: string;
}

export function define(command: Command): void {
  command
    .option("--domain <domain>", "the domain of your honeypot addresses", domainName)
    .option("--admin <email>", "the first admin, who can sign in to the console (default: admin@ the domain)")
    .option(...jsonOption)
    .action(async ({ domain, admin = `admin@${domain ?? "sundew.test"}`, json }: Options) => {
      const { config, env } = sourcesOf(command);
      const path = configPath(config, env);
      if (existsSync(path)) {
        throw new Failure(
          "conflict",
          `${path} exists already. Edit it, and add to it with \`users add\` and \`keys create\`.`,
        );
      }
      const { data_dir, smtp } = loadSettings(undefined, env);
      const hostname = domain ? `mail.${domain}` : undefined;
      const store = openStore(data_dir);
      // The file is written inside the transaction, so that a failure of either leaves nothing behind.
      const { user, key } = await store
        .write((tx) => {
          const user = createUser(tx, cliCaller, { email: admin, role: "admin" });
          const key = createKey(tx, cliCaller, { name: "admin", permissions: ["admin"], user_id: user.id });
          writeConfig(path, exampleConfig({ data_dir: config && data_dir, "smtp.hostname": hostname }));
          return { user, key };
        })
        .finally(store.close);

      const records = domain
        ? [`${domain}. IN MX 10 ${hostname}.`, `${hostname}. IN A <this server's public address>`]
        : [];
      if (json) return printJson({ config: path, admin: user.email, key: key.key, dns_records: records });
      const sundew = invocationOf(command);
      const dns = `\nAdd these DNS records, and have port 25 of that address reach port ${smtp.port} here:\n\n  ${records.join("\n  ")}\n`;
      console.log(`Wrote ${path}, and made ${user.email} an admin. Their API key is shown this once:

  ${key.key}
${domain ? dns : ""}
Next:

  ${sundew} honeypots add ${shellWord(`*@${domain ?? "example.org"}`)}
  ${sundew} serve
  ${sundew} users login-link ${shellWord(user.email)}
  ${sundew} doctor`);
    });
}

function domainName(text: string): string {
  const domain = normaliseDomain(text.trim());
  if (domain?.includes(".")) return domain;
  throw new InvalidArgumentError("It must be a domain such as example.org.");
}

function writeConfig(path: string, text: string): void {
  try {
    // It may come to hold the relay's password.
    writeFileSync(path, text, { flag: "wx", mode: 0o600 });
  } catch (error) {
    throw new Failure("unavailable", `Cannot write ${path} (${codeOf(error)}). Name another file with --config.`);
  }
}
