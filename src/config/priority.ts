import { getPriority, setPriority } from "node:os";

const NICENESS = 5;

/** Lets mail have the cores before the process with this id. */
export function lowerPriority(pid: number): void {
  setPriority(pid, Math.min(getPriority() + NICENESS, 19));
}

/** The same for the calling thread. Only Linux gives a thread a priority of its own. */
export function runInBackground(): void {
  if (process.platform === "linux") lowerPriority(0);
}
