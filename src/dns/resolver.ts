// The one way to DNS. Answers are cached within a fixed amount of memory, and equal questions in flight are asked once.
import { Resolver as SystemResolver } from "node:dns/promises";
import { codeOf } from "../config/failure.ts";
import type { Settings } from "../config/settings.ts";

export interface Records {
  readonly A: string[];
  readonly AAAA: string[];
  readonly CNAME: string[];
  readonly PTR: string[];
  readonly TXT: string[][];
  readonly MX: { exchange: string; priority: number }[];
}

/** Rejects as `node:dns` does. An answer is shared between callers, who must not change it. */
export type Resolve = <T extends keyof Records>(name: string, type: T) => Promise<Records[T]>;

export interface Resolver {
  readonly settings: Settings["dns"];
  readonly resolve: Resolve;
}

// Node does not report the TTL of TXT, MX or PTR records. These lifetimes are short, and a cache upstream does the rest.
const ANSWER_LIFE = 300_000;
const ABSENCE_LIFE = 60_000;
const FAILURE_LIFE = 5000;

const CACHE_BYTES = 4 * 2 ** 20;
const ENTRY_BYTES = 1000;

interface Entry {
  readonly answer: Promise<unknown>;
  expires: number;
  bytes: number;
}

/** Whether a look-up failed because there is no such record, rather than because DNS did not say. */
export function isAbsent(error: unknown): boolean {
  return ["ENOTFOUND", "ENODATA", "EBADNAME"].includes(codeOf(error));
}

export function createResolver(settings: Settings["dns"], now = () => performance.now()): Resolver {
  // A second try, or a second server, gets its turn within the message's deadline.
  const system = new SystemResolver({ timeout: Math.ceil(settings.timeout / 3), tries: 2 });
  if (settings.servers.length > 0) system.setServers(settings.servers);
  const cache = new Map<string, Entry>();
  let cachedBytes = 0;

  function forget(key: string): void {
    cachedBytes -= cache.get(key)?.bytes ?? 0;
    cache.delete(key);
  }

  function keep(key: string, entry: Entry, life: number, bytes: number): void {
    forget(key);
    cache.set(key, Object.assign(entry, { expires: now() + life, bytes }));
    cachedBytes += bytes;
    for (const oldest of cache.keys()) {
      if (cachedBytes <= CACHE_BYTES) break;
      forget(oldest);
    }
  }

  function ask(key: string, name: string, type: string): Entry {
    const entry = { answer: system.resolve(name, type), expires: 0, bytes: 0 };
    keep(key, entry, ANSWER_LIFE, ENTRY_BYTES);
    entry.answer.then(
      (records) => keep(key, entry, ANSWER_LIFE, ENTRY_BYTES + 2 * JSON.stringify(records).length),
      (error) => keep(key, entry, isAbsent(error) ? ABSENCE_LIFE : FAILURE_LIFE, ENTRY_BYTES),
    );
    return entry;
  }

  async function resolve<T extends keyof Records>(name: string, type: T): Promise<Records[T]> {
    if (!settings.enabled) throw new Error("DNS look-ups are off (dns.enabled).");
    const key = `${type} ${name.toLowerCase()}`;
    const known = cache.get(key);
    return (known && known.expires > now() ? known : ask(key, name, type)).answer as Promise<Records[T]>;
  }

  return { settings, resolve };
}
