// The one writer. Writes that arrive together share one synced commit, and a write's promise resolves only after it.
// Each write is all or nothing, and one that throws takes no other with it.
import { codeOf, Failure } from "../config/failure.ts";
import type { Connection } from "./connection.ts";

export interface Transaction extends Connection {
  /** Runs once this write is on disk, and never if it is rolled back. */
  afterCommit(action: () => void): void;
}

/** `work` is synchronous, and should take well under 50 ms: split a long job into several writes. */
export type Write = <T>(work: (tx: Transaction) => T) => Promise<T>;

interface Job {
  /** Does the work, and returns what to do after the commit. */
  run(): () => void;
  reject(error: unknown): void;
  readonly since: number;
}

const LOCK_RETRY_MS = 2;
const LOCK_PATIENCE_MS = 30_000;

export function createWriter(connection: Connection, afterCommit?: () => void): Write {
  const execute = (sql: string) => void connection.statement(sql).run();
  let waiting: Job[] = [];

  function commit(): void {
    let batch = waiting;
    try {
      execute("begin immediate");
      waiting = [];
      const outcomes = batch.map(runAlone);
      execute("commit");
      for (const outcome of outcomes) queueMicrotask(outcome);
    } catch (error) {
      // Another process holds the lock. SQLite's own wait would block this thread, so poll.
      if (batch === waiting && codeOf(error).startsWith("SQLITE_BUSY")) {
        const overdue = (job: Job) => performance.now() - job.since > LOCK_PATIENCE_MS;
        waiting = batch.filter((job) => !overdue(job));
        batch = batch.filter(overdue);
        if (waiting.length > 0) setTimeout(commit, LOCK_RETRY_MS);
        for (const job of batch) job.reject(new Failure("unavailable", "Another program keeps the database locked."));
        return;
      }
      if (batch === waiting) waiting = [];
      if (connection.sqlite.inTransaction) execute("rollback");
      for (const job of batch) job.reject(error);
      return;
    }
    afterCommit?.();
  }

  function runAlone(job: Job): () => void {
    execute("savepoint job");
    try {
      const outcome = job.run();
      execute("release job");
      return outcome;
    } catch (error) {
      // A full disk or an I/O error ends the whole transaction.
      if (!connection.sqlite.inTransaction) throw error;
      execute("rollback to job");
      execute("release job");
      return () => job.reject(error);
    }
  }

  return (work) =>
    new Promise((resolve, reject) => {
      const run = () => {
        const actions: (() => void)[] = [];
        const result = work({ ...connection, afterCommit: (action) => void actions.push(action) });
        return () => {
          resolve(result);
          for (const action of actions) action();
        };
      };
      if (waiting.push({ run, reject, since: performance.now() }) === 1) setImmediate(commit);
    });
}
