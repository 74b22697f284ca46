// The pool of analysis processes. One stays warm; more start when work waits, and end when idle.
import { availableParallelism } from "node:os";
import { Failure } from "../config/failure.ts";
import type { Settings } from "../config/settings.ts";
import { type Analyser, SLOW_MS, startAnalyser, type Task } from "./analyser.ts";
import type { JobInput, JobName, JobOutput, Setup } from "./jobs.ts";
import type { Mail } from "./mail.ts";

export type RunJob = <Name extends JobName>(name: Name, mail: Mail, input: JobInput<Name>) => Promise<JobOutput<Name>>;

/** A job rejects with Defeated when the message is to blame, and with a Failure when it is not. */
export interface Analysers {
  readonly run: RunJob;
  /** Ahead of the backlog, for a user who is waiting. */
  readonly runNext: RunJob;
  /** In a fresh process of its own, one job at a time, so that a second failure harms no other message. */
  readonly runAlone: RunJob;
  /** The jobs that wait for a process. */
  waiting(): number;
  warmUp(): void;
  useModel(learned: Uint8Array | null): void;
  stop(): void;
}

/** Jobs are sent ahead, so that a process has work while this thread is in a commit. */
const SENT_AHEAD = 64;
const LARGE = 2 ** 20;
/** Mail comes in waves, and a new process spends seconds on compiling its code. */
const IDLE_MS = 5 * 60_000;
/** The last idle process is replaced if it has grown to this, since it gives no memory back by itself. */
const SWOLLEN = 112 * 2 ** 20;

export function createAnalysers(
  settings: Settings,
  learned: Uint8Array | null,
  { entry, idleMs = IDLE_MS }: { entry?: string; idleMs?: number } = {},
): Analysers {
  const size = settings.analysis.processes || Math.min(availableParallelism(), 4);
  const pool: Analyser[] = [];
  const waiting: Task[] = [];
  const sentTwice = new WeakSet<Task>();
  let setup: Setup = { settings, learned };
  let lone: Analyser | undefined;
  let loneTurn: Promise<unknown> = Promise.resolve();
  let nextId = 0;
  let stopped: Failure | undefined;

  function grow(): Analyser {
    const onEnd = (innocent: readonly Task[]) => {
      pool.splice(pool.indexOf(analyser), 1);
      waiting.unshift(...innocent);
      dispatch();
    };
    // What has been sent can't be taken back, so another process gets it too. The first answer counts.
    const onSlow = (behind: readonly Task[]) => {
      if (pool.length === size && !pool.some(hasRoom)) return;
      waiting.unshift(...behind.filter((task) => !sentTwice.has(task) && sentTwice.add(task)));
      dispatch();
    };
    const analyser = startAnalyser(setup, { onProgress: dispatch, onSlow, onEnd }, entry);
    // In a burst, senders are answered first and scoring catches up. A lone retry keeps its full share of the time.
    analyser.giveWay();
    pool.push(analyser);
    return analyser;
  }

  const hasRoom = (analyser: Analyser) =>
    analyser.tasks.length < SENT_AHEAD &&
    (analyser.tasks.length === 0 ||
      (analyser.busyMs() < SLOW_MS && analyser.tasks.every((task) => task.request.mail.size < LARGE)));

  function pick(): Analyser | undefined {
    const [leastBusy] = pool.filter(hasRoom).sort((a, b) => a.tasks.length - b.tasks.length);
    // A process that is slow to start is no reason to start another.
    const awaited = pool.some((each) => each.isStarting() && each.tasks.length < SENT_AHEAD);
    return leastBusy ?? (pool.length < size && !awaited ? grow() : undefined);
  }

  function dispatch(): void {
    while (waiting[0]) {
      if (stopped) waiting[0].reject(stopped);
      else {
        const analyser = pick();
        if (!analyser) return;
        analyser.send(waiting[0]);
      }
      waiting.shift();
    }
  }

  const submitting =
    (place: (task: Task) => void): RunJob =>
    (name, mail, input) =>
      new Promise((resolve, reject) => {
        place({ request: { id: nextId++, name, mail, input }, resolve: resolve as Task["resolve"], reject });
        dispatch();
      });

  function placeAlone(task: Task): void {
    loneTurn = loneTurn.then(async () => {
      if (stopped) return task.reject(stopped);
      await new Promise((resolve, reject) => {
        lone = startAnalyser(setup, { onProgress() {}, onSlow() {}, onEnd() {} }, entry);
        lone.send({ request: task.request, resolve, reject });
      }).then(task.resolve, task.reject);
      lone?.stop(new Error("done"));
    });
  }

  const shrinking = setInterval(() => {
    const idle = pool.find((analyser) => analyser.idleMs() > idleMs);
    if (!idle || (pool.length === 1 && idle.residentBytes() < SWOLLEN)) return;
    idle.stop(new Error("idle"));
    if (pool.length === 0) grow();
  }, idleMs / 20).unref();

  return {
    run: submitting((task) => waiting.push(task)),
    runNext: submitting((task) => waiting.unshift(task)),
    runAlone: submitting(placeAlone),
    waiting: () => waiting.length,
    warmUp: () => void (pool[0] ?? grow()),
    useModel(model) {
      setup = { settings, learned: model };
      for (const analyser of pool) analyser.configure(setup);
    },
    stop() {
      stopped = new Failure("unavailable", "Sundew is stopping.");
      clearInterval(shrinking);
      for (const analyser of [...pool, lone]) analyser?.stop(stopped);
      dispatch();
    },
  };
}
