// What the files of one message may cost between them. Whatever runs out is named in `limitsHit`.
import { createContext, Script } from "node:vm";
import { constants, gunzipSync, inflateRawSync } from "node:zlib";
import { codeOf } from "../../config/failure.ts";

export const limits = {
  depth: 8,
  files: 2000,
  fileBytes: 48 * 2 ** 20,
  bytes: 128 * 2 ** 20,
  imagePixels: 25_000_000,
  pixels: 50_000_000,
  /** For photos and the pictures within files, which ordinary mail has in any number. An A4 scan at 300 dpi fits. */
  sparePixels: 9_000_000,
  links: 400,
  /** Of CPU, so that a busy machine gives the same verdict as an idle one. */
  milliseconds: 4000,
} as const;

export interface Budget {
  files: number;
  bytes: number;
  pixels: number;
  sparePixels: number;
  /** In CPU milliseconds of this process, from the first look at the clock. */
  deadline: number | null;
  readonly limitsHit: Set<string>;
}

export function createBudget(): Budget {
  const { files, bytes, pixels, sparePixels } = limits;
  return { files, bytes, pixels, sparePixels, deadline: null, limitsHit: new Set() };
}

export function outOfTime(budget: Budget): boolean {
  const { user, system } = process.cpuUsage();
  const now = (user + system) / 1000;
  budget.deadline ??= now + limits.milliseconds;
  if (now > budget.deadline) budget.limitsHit.add("file inspection time");
  return now > budget.deadline;
}

let guard: { script: Script; context: { work?: () => unknown } } | undefined;

/**
 * Runs code that never looks at the clock, such as WebAssembly, and throws if it had to be stopped. Whatever the code
 * was working on must then be thrown away. The `vm` module serves only as the watchdog.
 */
export function withinTime<T>(budget: Budget, work: () => T): T {
  guard ??= { script: new Script("work()"), context: createContext() };
  const { script, context } = guard;
  context.work = work;
  try {
    return script.runInContext(context, { timeout: limits.milliseconds });
  } catch (error) {
    // An error of the other context is no instance of this one's Error.
    if ((error as { code?: string } | null)?.code === "ERR_SCRIPT_EXECUTION_TIMEOUT") {
      budget.limitsHit.add("file inspection time");
      budget.deadline = 0;
    }
    throw error;
  } finally {
    context.work = undefined;
  }
}

/** Whether one more file from within another may be read. */
export function admitFile(budget: Budget): boolean {
  if (--budget.files < 0) budget.limitsHit.add("number of files");
  return budget.files >= 0 && !outOfTime(budget);
}

/** The most that the next file may expand to. */
export function room(budget: Budget): number {
  return Math.max(0, Math.min(budget.bytes, limits.fileBytes));
}

/** Charges for bytes that were made. False if they were too many. */
export function spend(budget: Budget, bytes: number): boolean {
  const fits = bytes <= room(budget);
  if (!fits) budget.limitsHit.add("expanded size");
  budget.bytes -= bytes;
  return fits;
}

/** Deflate expands at most 1,032 times, so this much input is always affordable. */
const OPENING_BYTES = 1024;

/**
 * Deflate or gzip data, expanded. Of data that is too large or damaged only the start comes back, which still tells its
 * type: programs are padded to hundreds of megabytes to get past scanners.
 */
export function expand(budget: Budget, data: Buffer, format: "deflate" | "gzip" = "deflate"): Buffer {
  const decode = format === "gzip" ? gunzipSync : inflateRawSync;
  const finishFlush = constants.Z_SYNC_FLUSH;
  const maxOutputLength = room(budget) + 1;
  try {
    const whole = decode(data, { finishFlush, maxOutputLength });
    spend(budget, whole.length);
    return whole;
  } catch (error) {
    if (codeOf(error) === "ERR_BUFFER_TOO_LARGE") spend(budget, maxOutputLength);
  }
  try {
    return decode(data.subarray(0, OPENING_BYTES), { finishFlush });
  } catch {
    return Buffer.alloc(0);
  }
}
