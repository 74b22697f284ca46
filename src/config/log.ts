import { type Logger, pino } from "pino";
import { maskSecrets } from "./masking.ts";

export type Log = Logger;

/** JSON lines on stderr. JSON escaping is what keeps text from mail out of the log's own structure. */
export function createLog(level: string): Log {
  return pino(
    {
      level,
      base: null,
      hooks: { streamWrite: maskSecrets },
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
    },
    pino.destination({ fd: 2, sync: true }),
  );
}
