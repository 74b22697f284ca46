import { setTimeout as sleep } from "node:timers/promises";
import type { Log } from "../config/log.ts";

interface Repetition {
  /** For the log, as in "apply retention". */
  readonly task: string;
  readonly firstAfterMs?: number;
  readonly gapMs: number;
  readonly log: Log;
  readonly signal: AbortSignal;
}

/** Runs `work` again and again, one run at a time. Resolves once the signal has come and the last run has ended. */
export async function repeat({ task, firstAfterMs = 0, gapMs, log, signal }: Repetition, work: () => Promise<unknown>) {
  for (let wait = firstAfterMs; ; wait = gapMs) {
    // A longer timer would overflow, and fire at once.
    await sleep(Math.min(wait, 2 ** 31 - 1), undefined, { signal }).catch(() => {});
    if (signal.aborted) return;
    await work().catch((error: unknown) => signal.aborted || log.error({ err: error }, `cannot ${task}`));
  }
}
