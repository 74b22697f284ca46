// Every setting is declared once, in sections/. The types, the reference, the example file and the schema derive from it.
import { type Setting, setting, text } from "./kinds.ts";
import { analysis } from "./sections/analysis.ts";
import { backup } from "./sections/backup.ts";
import { clamav } from "./sections/clamav.ts";
import { dns } from "./sections/dns.ts";
import { feeds } from "./sections/feeds.ts";
import { geoip } from "./sections/geoip.ts";
import { http } from "./sections/http.ts";
import { intel } from "./sections/intel.ts";
import { log } from "./sections/log.ts";
import { outbound } from "./sections/outbound.ts";
import { reports } from "./sections/reports.ts";
import { retention } from "./sections/retention.ts";
import { scoring } from "./sections/scoring.ts";
import { smtp } from "./sections/smtp.ts";
import { storage } from "./sections/storage.ts";
import { syslog } from "./sections/syslog.ts";
import { warnings } from "./sections/warnings.ts";
import { webhooks } from "./sections/webhooks.ts";

export const dataDir = setting(text(), "./data", "The folder of the database, the TLS files and `sundew.yaml`.");

export const sections = {
  smtp,
  http,
  dns,
  analysis,
  scoring,
  clamav,
  geoip,
  intel,
  feeds,
  webhooks,
  syslog,
  outbound,
  reports,
  storage,
  retention,
  backup,
  warnings,
  log,
};

type Values<Section> = { readonly [K in keyof Section]: Section[K] extends Setting<infer T> ? T : never };

/** Plain data, so that it can be handed to threads and child processes. Sizes are bytes; durations, milliseconds. */
export type Settings = {
  readonly data_dir: string;
  /** The file that they were read from, if any. */
  readonly config_file: string | null;
} & {
  readonly [S in keyof typeof sections]: Values<(typeof sections)[S]>;
};

/** Each setting under its dotted name. */
export const declared: ReadonlyMap<string, Setting<unknown>> = new Map([
  ["data_dir", dataDir],
  ...Object.entries(sections).flatMap(([section, settings]) =>
    Object.entries<Setting<unknown>>(settings).map(([key, each]) => [`${section}.${key}`, each] as const),
  ),
]);

export function variableOf(name: string): string {
  return `SUNDEW_${name.replace(".", "_").toUpperCase()}`;
}
