// Copies the write-ahead log into the database on a thread of its own. SQLite would do it inside a commit, where a
// sender waits. The log starts over only once all of it is copied, so the writer does the last few pages itself.
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { workerPath } from "../config/package.ts";
import type { Connection } from "./connection.ts";
import type { ReaderPool } from "./readers.ts";

export interface Checkpoints {
  afterCommit(): void;
  stop(): Promise<void>;
}

// These three are in pages.
export const LOG_LIMIT = 8000;
const FEW = 500;
/** Reads that overlap leave no moment for the log to start over. Each time it has grown this much, they must make one. */
export const OVERGROWN = 64_000;
/** A long read holds a checkpoint back. This much time passes before the next try. */
const PAUSE_MS = 50;
const PATIENCE_MS = 250;
const IDLE_MS = 20_000;

/** Nothing is lost if it fails, as on a full disk: the pages stay in the log. `noop` only counts them. */
export function checkpoint(connection: Connection, mode: "noop" | "passive"): { log: number; checkpointed: number } {
  try {
    return connection.statement(`pragma wal_checkpoint(${mode})`).get() as ReturnType<typeof checkpoint>;
  } catch {
    return { log: 0, checkpointed: 0 };
  }
}

export function startCheckpoints(connection: Connection, readers: ReaderPool): Checkpoints {
  let thread: Worker | undefined;
  let idle: NodeJS.Timeout | undefined;
  let handedOver = false;
  let stopped = false;
  let pauseReadsAt = OVERGROWN;

  async function copyOnThread(): Promise<void> {
    if (stopped) return;
    clearTimeout(idle);
    thread ??= new Worker(workerPath("checkpoint"), { workerData: connection.sqlite.name, execArgv: [] });
    thread.postMessage(null);
    await once(thread, "message").catch(endThread);
    idle = setTimeout(endThread, IDLE_MS).unref();
    checkpoint(connection, "passive");
  }

  async function handOver(log: number): Promise<void> {
    if (log < pauseReadsAt) return copyOnThread();
    pauseReadsAt = log + OVERGROWN;
    // One slow search should not hold up the other reads, so they wait long only for a log that keeps growing.
    return readers.betweenReads(PATIENCE_MS * (log / OVERGROWN) ** 2, copyOnThread);
  }

  async function endThread(): Promise<void> {
    const ending = thread?.terminate();
    thread = undefined;
    await ending;
  }

  connection.sqlite.pragma("wal_autocheckpoint = 0");
  return {
    afterCommit() {
      if (handedOver) return;
      const { log, checkpointed } = checkpoint(connection, "noop");
      if (log < LOG_LIMIT) pauseReadsAt = OVERGROWN;
      else if (log - checkpointed <= FEW) checkpoint(connection, "passive");
      else {
        handedOver = true;
        void handOver(log)
          .catch(() => checkpoint(connection, "passive"))
          .then(() => sleep(PAUSE_MS, undefined, { ref: false }))
          .then(() => {
            handedOver = false;
          });
      }
    },
    stop() {
      stopped = true;
      return endThread();
    },
  };
}
