import { setFlagsFromString } from "node:v8";
import type { Command } from "commander";
import { startAppliance } from "../appliance.ts";
import { createLog } from "../config/log.ts";
import { version } from "../config/package.ts";
import { SERVER_FLAGS } from "../config/v8-flags.ts";
import { invocationOf, settingsOf } from "./context.ts";
import { stopOnSignal } from "./running.ts";

export function define(command: Command): void {
  command.action(async () => {
    for (const flag of SERVER_FLAGS) setFlagsFromString(flag);
    const settings = settingsOf(command);
    const log = createLog(settings.log.level);
    const starting = startAppliance(settings, log);
    const stopped = stopOnSignal(starting, log);
    const appliance = await starting;
    try {
      const { welcome } = await import("./welcome.ts");
      // Anything but a terminal is a log, which outlives the moment and is read by others.
      console.log(await welcome(appliance, { sundew: invocationOf(command), showSecrets: process.stdout.isTTY }));
    } catch (error) {
      log.error({ err: error }, "cannot set up the first honeypot and key");
    }
    log.info({ version, smtp_port: appliance.smtp.port, http_port: appliance.httpPort }, "ready");
    await stopped;
  });
}
