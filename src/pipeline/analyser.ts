// One analysis process, watched from outside: it is killed when a job overruns its time or the process its memory.
import { fork } from "node:child_process";
import { readFileSync, writeFile } from "node:fs";
import { Failure } from "../config/failure.ts";
import { workerPath } from "../config/package.ts";
import { lowerPriority } from "../config/priority.ts";
import { ANALYSER_FLAGS } from "../config/v8-flags.ts";
import type { JobReply, JobRequest, Setup } from "./jobs.ts";

/** The message made a job throw, hang or crash. */
export class Defeated extends Error {}

export interface Task {
  readonly request: JobRequest;
  resolve(output: unknown): void;
  reject(error: Error): void;
}

export interface Analyser {
  /** The jobs that it has been given and that need its CPU. */
  readonly tasks: readonly Task[];
  isStarting(): boolean;
  /** How long it has been on its current job, or starting up. */
  busyMs(): number;
  /** How long it has had nothing to do. */
  idleMs(): number;
  residentBytes(): number;
  send(task: Task): void;
  /** Lets other work have the cores first. */
  giveWay(): void;
  /** Replaces the settings and the model for the jobs that follow. */
  configure(setup: Setup): void;
  stop(reason: Error): void;
}

export interface AnalyserEvents {
  onProgress(): void;
  /** Its current job is taking long, and these wait behind it. */
  onSlow(behind: readonly Task[]): void;
  /** `innocent` are the tasks that it had not begun. */
  onEnd(innocent: readonly Task[]): void;
}

/** Nothing should wait behind a job that has taken this long. */
export const SLOW_MS = 500;
const WATCH_MS = 100;
const START_LIMIT_MS = 60_000;

export function startAnalyser(setup: Setup, events: AnalyserEvents, entry = workerPath("analyser")): Analyser {
  const { timeout, max_memory } = setup.settings.analysis;
  const child = fork(entry, {
    serialization: "advanced",
    stdio: ["ignore", "ignore", "pipe", "ipc"],
    execArgv: [`--max-old-space-size=${Math.ceil(max_memory / 2 ** 20)}`, ...ANALYSER_FLAGS],
  });
  const tasks: Task[] = [];
  const traces = new Map<number, { task: Task; since: number }>();
  let since = performance.now();
  let ready = false;
  let ended = false;
  let lastWords = "";
  let watch: NodeJS.Timeout | undefined;

  // When the whole container runs out of memory, the kernel should pick this process and not the receiver.
  if (process.platform === "linux") writeFile(`/proc/${child.pid}/oom_score_adj`, "1000", () => {});

  function end(culpritError: Error, everyone: boolean): void {
    if (ended) return;
    ended = true;
    clearInterval(watch);
    child.kill("SIGKILL");
    const blamed = [...tasks.splice(0, everyone ? tasks.length : 1), ...[...traces.values()].map(({ task }) => task)];
    for (const task of blamed) task.reject(culpritError);
    events.onEnd(tasks.splice(0));
  }

  /** A process that never got ready says nothing about the mail that it was given. */
  const lose = (reason: string) =>
    ready
      ? end(new Defeated(reason), false)
      : end(new Failure("unavailable", `The analysis process could not start: ${reason} ${lastWords}`.trim()), true);

  function check(): void {
    const now = performance.now();
    const [oldestTrace] = traces.values();
    if (!ready) {
      if (now - since > START_LIMIT_MS) lose("it hung.");
    } else if (tasks.length > 0 && now - since > timeout) {
      lose(`It took more than ${timeout / 1000} s.`);
    } else if (oldestTrace && now - Math.max(oldestTrace.since, since) > timeout + setup.settings.dns.timeout) {
      lose("Checking its sender took too long.");
    } else if (residentBytes(child.pid) > max_memory) {
      lose(`It needed more than ${Math.round(max_memory / 2 ** 20)} MB of memory.`);
    } else if (tasks.length > 1 && now - since > SLOW_MS) {
      events.onSlow(tasks.slice(1));
    } else if (tasks.length + traces.size === 0) {
      clearInterval(watch);
      watch = undefined;
    }
  }

  child.on("message", (reply: JobReply | "ready") => {
    if (ended) return;
    since = performance.now();
    if (reply === "ready") {
      ready = true;
    } else {
      const task = traces.get(reply.id)?.task ?? tasks.shift();
      traces.delete(reply.id);
      if ("error" in reply) task?.reject(new Defeated(reply.error));
      else task?.resolve(reply.output);
    }
    events.onProgress();
  });
  child.stderr?.on("data", (chunk: Buffer) => {
    lastWords = /^.*Error.*$/m.exec(chunk.toString())?.[0].slice(0, 300) ?? lastWords;
  });
  child.on("error", (error) => lose(error.message));
  child.on("close", (code, signal) => lose(`The process ended with ${signal ?? `code ${code}`}.`));

  // A failed send means that the process is gone, which "close" reports.
  const post = (message: Setup | JobRequest) => void child.send(message, () => {});
  post(setup);

  return {
    tasks,
    isStarting: () => !ready,
    busyMs: () => (tasks.length > 0 || !ready ? performance.now() - since : 0),
    idleMs: () => (tasks.length + traces.size > 0 ? 0 : performance.now() - since),
    residentBytes: () => residentBytes(child.pid),
    send(task) {
      if (ready && tasks.length === 0 && task.request.name !== "trace") since = performance.now();
      if (task.request.name === "trace") traces.set(task.request.id, { task, since: performance.now() });
      else tasks.push(task);
      // Replies that arrived while this thread was busy are read first, so that its own delay blames no message.
      watch ??= setInterval(() => setImmediate(check), WATCH_MS);
      post(task.request);
    },
    giveWay() {
      if (child.pid) lowerPriority(child.pid);
    },
    configure: post,
    stop: (reason) => end(reason, true),
  };
}

/** Buffers are outside V8's heap limit, so the real figure is read from the system. Zero where there is no /proc. */
function residentBytes(pid: number | undefined): number {
  try {
    return Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "latin1"))?.[1] ?? 0) * 1024;
  } catch {
    return 0;
  }
}
