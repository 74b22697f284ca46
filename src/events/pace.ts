// When to try again. Each delivery has its own growing gaps, so one that an endpoint rejects holds up no other. The
// endpoint has a state too: once it is down it gets one request at a time, however many deliveries wait.
import type { Attempt } from "./attempt.ts";

/** This many failures in a row mean that the endpoint is down. */
export const DOWN_AFTER = 5;

const RETRY_GAPS_S = [1, 3, 10, 30, 60, 120, 300, 600, 900];
const MAX_PROBE_GAP_MS = 30_000;

/** The wait after a delivery's nth failure. */
export function retryGapMs(failures: number): number {
  return 1000 * (RETRY_GAPS_S[Math.min(failures, RETRY_GAPS_S.length) - 1] ?? 0);
}

export interface Pace {
  /** In a row. */
  readonly failures: number;
  /** Those of them that were made when the endpoint was known to be down. */
  readonly probes: number;
  readonly notBefore: number;
}

export const fresh: Pace = { failures: 0, probes: 0, notBefore: 0 };

export const isDown = (pace: Pick<Pace, "failures">) => pace.failures >= DOWN_AFTER;

export function paceAfter(pace: Pace, attempt: Attempt, wasProbe: boolean): Pace {
  const now = attempt.at + attempt.durationMs;
  // A success that was under way does not lift a Retry-After.
  if (attempt.error === null) return { ...fresh, notBefore: isDown(pace) ? 0 : pace.notBefore };
  const next = { failures: pace.failures + 1, probes: pace.probes + Number(wasProbe) };
  const gap = isDown(next) ? Math.min(1000 * 2 ** next.probes, MAX_PROBE_GAP_MS) : 0;
  return { ...next, notBefore: Math.max(pace.notBefore, now + Math.max(gap, attempt.retryAfterMs)) };
}
