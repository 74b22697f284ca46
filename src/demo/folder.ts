// The demo's data folder and settings. It reads neither the real config file nor the environment, and never touches a
// folder that it did not make.
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { stringify } from "yaml";
import { Failure } from "../config/failure.ts";
import { settingsWith } from "../config/load.ts";
import type { Settings } from "../config/settings.ts";
import { claimDataDir } from "../store/lock.ts";
import { prepareDataDir } from "../store/open.ts";
import { FIRM } from "./honeypots.ts";

export interface Ports {
  readonly smtp: number;
  readonly http: number;
}

const MARK = "# This folder holds sample data. `sundew demo` writes this file anew at each start.\n";

const configIn = (folder: string) => join(folder, "sundew.yaml");

const valuesFor = (ports: Ports) => ({
  "smtp.host": "127.0.0.1",
  "smtp.port": ports.smtp,
  "smtp.hostname": `mx.${FIRM}`,
  "http.host": "127.0.0.1",
  "http.port": ports.http,
  "dns.enabled": false,
  "scoring.protected_domains": [FIRM],
  "scoring.protected_names": ["Corvin Halloway-Brandt"],
  // So that a receiver which is being written on this machine can be tried out.
  "webhooks.allow_networks": ["127.0.0.0/8", "::1"],
  "log.level": "warn",
});

/** For the other commands, when they are pointed at the folder. */
export function writeDemoConfig(folder: string, ports: Ports): void {
  writeFileSync(configIn(folder), MARK + stringify(valuesFor(ports)));
}

export function prepareDemoFolder(path: string, ports: Ports, reset: boolean): Settings {
  const folder = resolve(path);
  const settings = settingsWith({ data_dir: folder, ...valuesFor(ports) });
  prepareDataDir(folder);
  const isDemo = existsSync(configIn(folder)) && readFileSync(configIn(folder), "utf8").startsWith(MARK);
  if (!isDemo && readdirSync(folder).length > 0) {
    throw new Failure(
      "conflict",
      `${folder} holds files that are not the demo's. Give --data-dir a new or empty folder.`,
    );
  }
  const release = claimDataDir(folder, "Stop it first, or give --data-dir another folder.");
  try {
    writeDemoConfig(folder, ports);
    if (reset) for (const suffix of ["", "-wal", "-shm"]) rmSync(join(folder, `sundew.db${suffix}`), { force: true });
  } finally {
    release();
  }
  return settings;
}
