import { honeypotIds } from "../honeypots/ids.ts";
import type { HoneypotRow } from "../honeypots/tables.ts";
import type { ThreatType } from "../scoring/verdict.ts";

/** An empty list lets everything through. */
export interface Filters {
  /** Ids or addresses. */
  readonly honeypots: readonly string[];
  readonly tags: readonly string[];
  readonly threat_types: readonly ThreatType[];
  readonly min_score: number;
}

/** What an event is about, as far as filters care. */
export interface Subject {
  readonly honeypot?: HoneypotRow | undefined;
  readonly threatType?: ThreatType | undefined;
  readonly threatScore?: number | undefined;
}

/** Every filter must pass. One passes when the event lacks what it tests, so none hides a warning about the disk. */
export function passes(filters: Filters, { honeypot, threatType, threatScore }: Subject): boolean {
  if (threatScore !== undefined && threatScore < filters.min_score) return false;
  if (threatType && !allows(filters.threat_types, () => [threatType])) return false;
  if (!honeypot) return true;
  return (
    allows(filters.honeypots, () => [honeypotIds.format(honeypot.id), honeypot.email_address]) &&
    allows(filters.tags, () => JSON.parse(honeypot.tags) as string[])
  );
}

function allows(wanted: readonly string[], actual: () => readonly string[]): boolean {
  if (wanted.length === 0) return true;
  const values = new Set(actual().map((value) => value.toLowerCase()));
  return wanted.some((value) => values.has(value.toLowerCase()));
}
