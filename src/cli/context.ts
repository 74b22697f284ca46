// What commands share: the settings that the global options select, and the database.
import { existsSync } from "node:fs";
import { type Command, InvalidArgumentError } from "commander";
import type { Core } from "../appliance/core.ts";
import { loadSettings } from "../config/load.ts";
import type { Settings } from "../config/settings.ts";
import { shellWord } from "../config/shell-word.ts";
import { databasePath } from "../store/open.ts";
import { openStore, type Store } from "../store/store.ts";
import { ownCommand, remark } from "./terminal.ts";

export interface JsonOption {
  readonly json?: boolean;
}

export const jsonOption = ["--json", "print JSON"] as const;

/** The file that `--config` names, and the environment with `--data-dir` in it. */
export function sourcesOf(command: Command) {
  const { config, dataDir } = command.optsWithGlobals<{ config?: string; dataDir?: string }>();
  return { config, env: dataDir ? { ...process.env, SUNDEW_DATA_DIR: dataDir } : process.env };
}

export function settingsOf(command: Command): Settings {
  const { config, env } = sourcesOf(command);
  return loadSettings(config, env);
}

/** The start of a command line that reaches the same data from another shell. */
export function invocationOf(command: Command): string {
  const { config, env } = sourcesOf(command);
  // The container's own variable reaches `docker exec` too.
  const dataDir = env.SUNDEW_DATA_DIR === "/data" ? undefined : env.SUNDEW_DATA_DIR;
  const options = [config && `--config ${shellWord(config)}`, dataDir && `--data-dir ${shellWord(dataDir)}`];
  return [ownCommand(), ...options].filter(Boolean).join(" ");
}

/** In the wrong directory, a command would quietly work on a database that no appliance reads. */
function settingsForData(command: Command): Settings {
  const settings = settingsOf(command);
  const chosen = settings.config_file ?? sourcesOf(command).env.SUNDEW_DATA_DIR;
  if (!chosen && !existsSync(databasePath(settings.data_dir))) {
    remark(`Starting a new database in ${settings.data_dir}. If you have one elsewhere, name it with --data-dir.`);
  }
  return settings;
}

export async function withStore<T>(
  command: Command,
  work: (store: Store, settings: Settings) => T,
): Promise<Awaited<T>> {
  const settings = settingsForData(command);
  const store = openStore(settings.data_dir);
  try {
    return await work(store, settings);
  } finally {
    await store.close();
  }
}

/** For commands that add, change or remove emails. */
export async function withCore<T>(command: Command, work: (core: Core) => T): Promise<Awaited<T>> {
  const { openCore } = await import("../appliance/core.ts");
  const core = openCore(settingsForData(command));
  try {
    return await work(core);
  } finally {
    await core.close();
  }
}

/** Parses an option whose values are separated by commas, or that is given several times. */
export function commaList(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, ...value.split(",").map((each) => each.trim())].filter(Boolean);
}

export function wholeNumber(value: string): number {
  if (/^\d+$/.test(value)) return Number(value);
  throw new InvalidArgumentError("It must be a whole number.");
}
