import { setTimeout as sleep } from "node:timers/promises";
import type { Store } from "./store.ts";
import type { Transaction } from "./writer.ts";

const TARGET_MS = 20;
/** Long enough for another process, which polls for the lock, to take it. */
const PAUSE_MS = 4;

/**
 * Does a long job as many short writes, so that mail never waits long for the lock. `work` handles at most `size`
 * items and says whether there are more. The size adapts to the time that a slice takes.
 */
export async function inSlices(store: Store, work: (tx: Transaction, size: number) => boolean): Promise<void> {
  for (let size = 16, more = true; more; ) {
    more = await store.write((tx) => {
      const started = performance.now();
      const result = work(tx, size);
      const scale = Math.min(2, TARGET_MS / (performance.now() - started));
      size = Math.max(1, Math.min(5000, Math.floor(size * scale)));
      return result;
    });
    if (more) await sleep(PAUSE_MS);
  }
}
