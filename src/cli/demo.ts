import { type Command, InvalidArgumentError } from "commander";
import { openCore } from "../appliance/core.ts";
import { type Appliance, startAppliance } from "../appliance.ts";
import { createLog } from "../config/log.ts";
import type { Settings } from "../config/settings.ts";
import { shellWord } from "../config/shell-word.ts";
import { DEMO_ADMIN, openDoors } from "../demo/access.ts";
import { fillDemo } from "../demo/fill.ts";
import { prepareDemoFolder, writeDemoConfig } from "../demo/folder.ts";
import { FIRM } from "../demo/honeypots.ts";
import { db } from "../store/sql.ts";
import { type JsonOption, jsonOption, wholeNumber } from "./context.ts";
import { startProgress } from "./progress.ts";
import { stopOnSignal } from "./running.ts";
import { counted, ownCommand, printJson } from "./terminal.ts";

interface Options extends JsonOption {
  readonly dataDir?: string;
  readonly httpPort: number;
  readonly smtpPort: number;
  readonly reset?: boolean;
}

function port(value: string): number {
  if (wholeNumber(value) <= 65535) return Number(value);
  throw new InvalidArgumentError("It must be a port from 0 to 65535.");
}

export function define(command: Command): void {
  command
    .option("--http-port <port>", "for the console and the API; 0 takes any free one", port, 8026)
    .option("--smtp-port <port>", "for mail; 0 takes any free one", port, 2526)
    .option("--reset", "throw the demo's data away and start again")
    .option(...jsonOption)
    .addHelpText(
      "after",
      "\nThe data goes into ./data-demo, or into a new folder that --data-dir names. The demo listens on 127.0.0.1 only,\nand ignores the config file and all SUNDEW_ variables.",
    )
    .action(async () => {
      const { dataDir = "./data-demo", httpPort, smtpPort, reset = false, json } = command.optsWithGlobals<Options>();
      const settings = prepareDemoFolder(dataDir, { http: httpPort, smtp: smtpPort }, reset);
      await fill(settings);
      const log = createLog(settings.log.level);
      const starting = startAppliance(settings, log);
      const stopped = stopOnSignal(starting, log);
      const appliance = await starting;
      await announce(appliance, json).catch(async (error: unknown) => {
        await appliance.stop();
        throw error;
      });
      await stopped;
    });
}

async function fill(settings: Settings): Promise<void> {
  const core = openCore(settings, { serving: true });
  const progress = startProgress("Scoring the sample mail", 100);
  try {
    await fillDemo(core, { onProgress: (share) => progress.advance(share * 100) });
  } finally {
    progress.stop();
    await core.close();
  }
}

async function announce({ core, smtp, httpPort, publicUrl: url }: Appliance, json: boolean | undefined): Promise<void> {
  const { data_dir } = core.settings;
  writeDemoConfig(data_dir, { http: httpPort, smtp: smtp.port });
  const { key, link } = await openDoors(core, url);
  const emails = core.store.get(db.selectFrom("emails").select(({ fn }) => fn.countAll<number>().as("n")))?.n ?? 0;
  if (json)
    return printJson({ url, login_url: link, key, http_port: httpPort, smtp_port: smtp.port, data_dir, emails });
  console.log(`The demo is running with ${counted(emails, "sample email")}. Ctrl-C stops it.

  Sign in  ${link}
  Key      ${key}
  API      ${url}/v1 (explorer: ${url}/swagger)
  SMTP     127.0.0.1:${smtp.port}, for addresses such as info@${FIRM}
  Data     ${data_dir}

Try the API:

  curl -H "Authorization: Bearer ${key}" '${url}/v1/emails?threat_type=phishing&limit=3'

The link works once, within 15 minutes. For another:

  ${ownCommand()} --data-dir ${shellWord(data_dir)} users login-link ${DEMO_ADMIN}
`);
}
