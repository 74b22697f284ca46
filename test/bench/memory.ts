import { readFileSync } from "node:fs";

/** The proportional set size of a process and its children, in MB. */
export function memoryOf(pid) {
  try {
    const own = Number(/^Pss:\s+(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, "latin1"))[1]) / 1024;
    const children = readFileSync(`/proc/${pid}/task/${pid}/children`, "latin1").split(" ").filter(Boolean);
    return children.reduce((sum, child) => sum + memoryOf(child), own);
  } catch {
    // A child that has just ended.
    return 0;
  }
}

export async function peakMemoryDuring(pid, work) {
  let peak = memoryOf(pid);
  const timer = setInterval(() => {
    peak = Math.max(peak, memoryOf(pid));
  }, 500);
  await work().finally(() => clearInterval(timer));
  return Math.max(peak, memoryOf(pid));
}
