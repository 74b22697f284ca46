import type { Settings } from "../../config/settings.ts";
import type { Ledger } from "../../pipeline/ledger.ts";
import { inSlices } from "../../store/slices.ts";
import type { Store } from "../../store/store.ts";
import type { Transaction } from "../../store/writer.ts";
import { measurePages } from "../disk.ts";
import { acceptClock, followClock } from "./clock.ts";
import { expireEmails, expireRaw } from "./expire.ts";
import { reclaimSpace, shrinkIndex, shrinkIndexes } from "./reclaim.ts";

interface Needs {
  readonly settings: Settings;
  readonly store: Store;
  readonly ledger: Ledger;
}

export interface Removed {
  readonly emails: number;
  readonly raw_messages: number;
}

/** What an email's rows and index entries take at most, roughly. It keeps a slice from going far below max_size. */
const EMAIL_BYTES = 16 * 1024;

/** A slice has a fixed cost. On a busy machine, which makes each look slow, smaller ones would spend all their time on it. */
const MIN_SLICE = 12;

/** Returns a function that applies the retention settings once. */
export function createRetention({ settings, store, ledger }: Needs, signal: AbortSignal): () => Promise<Removed> {
  const { max_age, raw_max_age, max_size } = settings.retention;
  let lastRun = performance.now();

  function clockIsSound(tx: Transaction): boolean {
    const elapsed = performance.now() - lastRun;
    lastRun += elapsed;
    if (max_age !== null || raw_max_age !== null) return followClock(tx, elapsed);
    acceptClock(tx);
    return false;
  }

  /** `work` returns how much it removed, or null when it is done. */
  async function total(work: (tx: Transaction, size: number) => number | null): Promise<number> {
    let sum = 0;
    await inSlices(store, (tx, size) => {
      const removed = signal.aborted ? null : work(tx, Math.max(size, MIN_SLICE));
      sum += removed ?? 0;
      return removed !== null;
    });
    return sum;
  }

  function expire(tx: Transaction, size: number, before: number): number | null {
    const removed = expireEmails(tx, ledger, { size, before });
    // Each removal looks up what is left of its indicators, past all the marks that earlier ones have left.
    if (removed > 0) shrinkIndex(tx, "sightings");
    return removed || null;
  }

  function trim(tx: Transaction, size: number, limit: number): number | null {
    const bytes = measurePages(tx).usedBytes - limit;
    if (bytes <= 0) return null;
    // What the index is yet to give back must not cost more mail.
    if (shrinkIndexes(tx)) return 0;
    const slice = { size: Math.min(size, Math.ceil(bytes / EMAIL_BYTES)), bytes, before: Number.MAX_SAFE_INTEGER };
    return expireEmails(tx, ledger, slice) || null;
  }

  return async () => {
    const removed = { emails: 0, raw_messages: 0 };
    // Taken before the clock is judged, so that a jump during the run changes nothing.
    const now = Date.now();
    const sound = await store.write(clockIsSound);
    if (sound && max_age !== null) {
      removed.emails += await total((tx, size) => expire(tx, size, now - max_age));
    }
    if (sound && raw_max_age !== null) {
      removed.raw_messages += await total((tx, size) => expireRaw(tx, { size, before: now - raw_max_age }) || null);
    }
    if (max_size !== null) removed.emails += await total((tx, size) => trim(tx, size, max_size));
    await reclaimSpace(store, signal);
    return removed;
  };
}
