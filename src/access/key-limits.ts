// Rate limits of API keys. Counts are kept in memory by key id, and saved now and then, so a call costs no write.
import { RateLimited, type Visit } from "../http/gate.ts";
import { db } from "../store/sql.ts";
import type { Store } from "../store/store.ts";
import { families, type Plan, type RateLimit } from "./plans.ts";
import { type Quota, secondsUntil, spend, type Window } from "./quotas.ts";

type LimitedKey = RateLimit & { readonly id: number; readonly plan: Plan };

export interface KeyLimits {
  /** Counts a call and sets the X-RateLimit headers. Throws RateLimited. */
  count(key: LimitedKey, visit: Pick<Visit, "operation" | "setHeader">, now: number): void;
  save(): Promise<void>;
}

const MINUTE = 60_000;

function quotasOf(key: LimitedKey, path: string): (Quota & { readonly unit: string })[] {
  return [
    { name: "minute", limit: key.per_minute, lengthMs: MINUTE, unit: "a minute" },
    { name: "hour", limit: key.per_hour, lengthMs: 60 * MINUTE, unit: "an hour" },
    { name: "day", limit: key.per_day, lengthMs: 24 * 60 * MINUTE, unit: "a day" },
    ...families
      .filter((family) => family.paths.test(path))
      .map(({ name, perMinute }) => ({
        name,
        limit: perMinute[key.plan],
        lengthMs: MINUTE,
        unit: `a minute to ${name}`,
      })),
  ].filter((quota) => quota.limit > 0);
}

export function createKeyLimits(store: Store): KeyLimits {
  const usage = new Map<number, Map<string, Window>>();
  const unsaved = new Set<number>();

  function windowsOf(id: number): Map<string, Window> {
    let windows = usage.get(id);
    if (!windows) {
      const rows = store.all(db.selectFrom("key_usage").selectAll().where("key_id", "=", id));
      windows = new Map(rows.map((row) => [row.quota, { calls: row.calls, endsAt: row.ends_at }]));
      usage.set(id, windows);
    }
    return windows;
  }

  return {
    count(key, { operation, setHeader }, now) {
      const standing = spend(windowsOf(key.id), quotasOf(key, operation.path), now);
      if (!standing) return;
      const { allowed, quota, remaining, endsAt } = standing;
      setHeader("X-RateLimit-Limit", String(quota.limit));
      setHeader("X-RateLimit-Remaining", String(remaining));
      setHeader("X-RateLimit-Reset", String(Math.ceil(endsAt / 1000)));
      if (!allowed) {
        const wait = secondsUntil(endsAt, now);
        const calls = quota.limit === 1 ? "1 call" : `${quota.limit} calls`;
        throw new RateLimited(`This key may make ${calls} ${quota.unit}. Try again in ${wait} s.`, wait);
      }
      unsaved.add(key.id);
    },

    async save() {
      const ids = [...unsaved];
      if (ids.length === 0) return;
      unsaved.clear();
      try {
        await store.write((tx) => {
          for (const id of ids) {
            if (!tx.get(db.selectFrom("api_keys").select("id").where("id", "=", id))) usage.delete(id);
            for (const [quota, { calls, endsAt }] of usage.get(id) ?? []) {
              tx.run(db.replaceInto("key_usage").values({ key_id: id, quota, calls, ends_at: endsAt }));
            }
          }
        });
      } catch (error) {
        for (const id of ids) unsaved.add(id);
        throw error;
      }
    },
  };
}
