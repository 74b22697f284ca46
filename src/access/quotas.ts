// Counts calls in fixed windows, each of which opens with its first call. A call counts in all of its windows or in none.

export interface Quota {
  readonly name: string;
  readonly limit: number;
  readonly lengthMs: number;
}

export interface Window {
  readonly calls: number;
  readonly endsAt: number;
}

export interface Standing<Kind extends Quota> {
  readonly allowed: boolean;
  /** The quota with the fewest calls left, and among those the last to reset: its end is the true wait. */
  readonly quota: Kind;
  readonly remaining: number;
  readonly endsAt: number;
}

/** Counts one call in `windows`, unless a quota is used up. Null when there is no quota. */
export function spend<Kind extends Quota>(
  windows: Map<string, Window>,
  quotas: readonly Kind[],
  now: number,
): Standing<Kind> | null {
  const current = quotas.map((quota) => {
    const open = windows.get(quota.name);
    // A window that ends too far ahead was opened before the clock was set back.
    const running = open && open.endsAt > now && open.endsAt <= now + quota.lengthMs;
    return { quota, ...(running ? open : { calls: 0, endsAt: now + quota.lengthMs }) };
  });
  const allowed = current.every(({ quota, calls }) => calls < quota.limit);
  if (allowed) for (const { quota, calls, endsAt } of current) windows.set(quota.name, { calls: calls + 1, endsAt });
  const standings = current.map(({ quota, calls, endsAt }) => ({
    allowed,
    quota,
    remaining: Math.max(0, quota.limit - calls - Number(allowed)),
    endsAt,
  }));
  return standings.sort((a, b) => a.remaining - b.remaining || b.endsAt - a.endsAt)[0] ?? null;
}

export function secondsUntil(time: number, now: number): number {
  return Math.ceil((time - now) / 1000);
}
