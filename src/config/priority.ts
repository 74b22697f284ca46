import { getPriority, setPriority } from "node:os";

/** Lets mail have the cores before the calling thread. Only Linux gives a thread a priority of its own. */
export function runInBackground(): void {
  if (process.platform === "linux") setPriority(Math.min(getPriority() + 5, 19));
}
