// Queries that can take long run on threads of their own, started on demand and ended when idle.
import { Worker } from "node:worker_threads";
import { Failure } from "../config/failure.ts";
import { workerPath } from "../config/package.ts";
import { compiled, type Query } from "./connection.ts";

export interface ReadRequest {
  readonly queries: readonly { readonly sql: string; readonly parameters: readonly unknown[] }[];
  readonly deadlineMs: number;
}

export type ReadReply = { readonly results: unknown[][] } | { readonly error: string; readonly overdue: boolean };

type Results<Queries> = { -readonly [K in keyof Queries]: Queries[K] extends Query<infer Row> ? Row[] : never };

export interface Readers {
  /** Blobs come back as Uint8Array, not Buffer. */
  read<Row>(query: Query<Row>): Promise<Row[]>;
  /** Several queries on one snapshot. */
  readTogether<const Queries extends readonly Query<unknown>[]>(queries: Queries): Promise<Results<Queries>>;
  close(): Promise<void>;
}

export interface ReaderPool extends Readers {
  /** Does `work` once the running reads have ended, or `patienceMs` have passed. Later reads wait for it. */
  betweenReads(patienceMs: number, work: () => Promise<void>): Promise<void>;
}

interface Pending {
  readonly request: ReadRequest;
  resolve(results: unknown[][]): void;
  reject(error: unknown): void;
}

interface Thread {
  readonly worker: Worker;
  readonly idle: NodeJS.Timeout;
  current?: Pending;
}

const MAX_THREADS = 4;
const MAX_WAITING = 1000;
const IDLE_MS = 60_000;
const DEADLINE_MS = 20_000;

export function createReaders(path: string): ReaderPool {
  const threads = new Set<Thread>();
  const waiting: Pending[] = [];
  let onQuiet: (() => void) | undefined;

  function start(): Thread {
    const worker = new Worker(workerPath("reader"), { workerData: path, execArgv: [] });
    const retire = () => {
      if (!thread.current && threads.size > 1 && threads.delete(thread)) void worker.terminate();
    };
    const thread: Thread = { worker, idle: setTimeout(retire, IDLE_MS).unref() };
    worker.on("message", (reply: ReadReply) => {
      if ("results" in reply) thread.current?.resolve(reply.results);
      else thread.current?.reject(reply.overdue ? overdue() : new Error(reply.error));
      thread.current = undefined;
      thread.idle.refresh();
      worker.unref();
      dispatch();
    });
    worker.on("error", (error) => {
      threads.delete(thread);
      thread.current?.reject(error);
      dispatch();
    });
    threads.add(thread);
    return thread;
  }

  function dispatch(): void {
    if (![...threads].some((each) => each.current)) onQuiet?.();
    while (waiting[0] && !onQuiet) {
      const thread = [...threads].find((each) => !each.current) ?? (threads.size < MAX_THREADS ? start() : undefined);
      if (!thread) return;
      thread.current = waiting.shift();
      thread.worker.ref();
      thread.worker.postMessage(thread.current?.request);
    }
  }

  function submit(queries: readonly Query<unknown>[]): Promise<unknown[][]> {
    return new Promise((resolve, reject) => {
      if (waiting.length >= MAX_WAITING) throw new Failure("unavailable", "Too many queries are waiting. Try again.");
      const plain = queries.map(compiled).map(({ sql, parameters }) => ({ sql, parameters }));
      waiting.push({ request: { queries: plain, deadlineMs: DEADLINE_MS }, resolve, reject });
      dispatch();
    });
  }

  return {
    read: async <Row>(query: Query<Row>) => (await submit([query]))[0] as Row[],
    readTogether: async (queries) => (await submit(queries)) as Results<typeof queries>,
    async betweenReads(patienceMs, work) {
      await new Promise<void>((resolve) => {
        onQuiet = resolve;
        setTimeout(resolve, patienceMs).unref();
        dispatch();
      });
      await work().finally(() => {
        onQuiet = undefined;
        dispatch();
      });
    },
    async close() {
      const closing = new Failure("unavailable", "Sundew is stopping.");
      for (const pending of waiting.splice(0)) pending.reject(closing);
      for (const thread of threads) thread.current?.reject(closing);
      await Promise.all([...threads].map((thread) => thread.worker.terminate()));
      threads.clear();
    },
  };
}

function overdue(): Failure {
  return new Failure(
    "unavailable",
    `The search took more than ${DEADLINE_MS / 1000} s. Narrow it with another filter.`,
  );
}
