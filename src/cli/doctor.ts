import type { Command } from "commander";
import { audit } from "../access/audit.ts";
import { cliCaller } from "../access/permissions.ts";
import { quickProbes, slowProbes } from "../operations/checks/all.ts";
import { type Check, runProbes, worstOf } from "../operations/checks/check.ts";
import { checkListener } from "../operations/checks/listener.ts";
import { acceptClock } from "../operations/retention/clock.ts";
import { findListener } from "../operations/running.ts";
import { raiseWarnings } from "../operations/warnings.ts";
import { createLocator } from "../pipeline/geoip.ts";
import { type JsonOption, jsonOption, withCore } from "./context.ts";
import { counted, printable, printJson } from "./terminal.ts";

interface Options extends JsonOption {
  readonly acceptClock?: boolean;
}

export function define(command: Command): void {
  command
    .option("--accept-clock", "confirm that the clock is right, so that retention resumes after a jump")
    .option(...jsonOption)
    .addHelpText("after", "\nExits with 1 if a check fails. A warning does not change the exit code.")
    .action((options: Options) =>
      withCore(command, async (core) => {
        const { settings, store } = core;
        if (options.acceptClock) {
          await store.write((tx) => {
            acceptClock(tx);
            audit(tx, cliCaller, "clock.accepted", null);
          });
        }
        const needs = { ...core, locator: createLocator(settings.geoip) };
        const server = findListener(store, settings.data_dir);
        const listener = () => checkListener(server, settings);
        const checks = await runProbes({ ...quickProbes(needs), ...slowProbes(needs), listener });
        const status = worstOf(checks);
        if (options.json) printJson({ status, checks });
        else printChecks(checks);
        if (status === "failed") process.exitCode = 1;
        // With no server, they would be delivered at its next start, when they may no longer be true.
        if (server) await raiseWarnings(store, settings, checks);
      }),
    );
}

function printChecks(checks: readonly Check[]): void {
  const width = Math.max(...checks.map((check) => check.title.length));
  for (const { status, title, summary, fix } of checks) {
    const mark = status === "ok" || status === "skipped" ? status : status.toUpperCase();
    const start = `${mark.padEnd(7)}  ${title.padEnd(width)}  `;
    console.log(start + printable(summary));
    if (fix) console.log(`${" ".repeat(start.length)}→ ${printable(fix)}`);
  }
  const count = (status: string) => checks.filter((check) => check.status === status).length;
  console.log(`\n${counted(count("failed"), "failure")}, ${counted(count("warning"), "warning")}.`);
}
