import { type Category, categories } from "../scoring/verdict.ts";
import type { Counted } from "./tables.ts";

export const tallyColumns = ["emails", "malware", "phishing", "spam", "score_sum"] as const;
export type TallyColumn = (typeof tallyColumns)[number];

/** What is known about a set of emails. */
export type Tally = Record<TallyColumn, number>;
export type ThreatCounts = Readonly<Omit<Tally, "score_sum">>;

export const emptyTally = (): Tally => ({ emails: 0, malware: 0, phishing: 0, spam: 0, score_sum: 0 });

export function addEmail(tally: Tally, { threat_type, threat_score }: Counted, sign: 1 | -1): void {
  tally.emails += sign;
  tally.score_sum += sign * threat_score;
  if (threat_type !== "clean" && threat_type !== "unknown") tally[threat_type] += sign;
}

export function sumOf(tallies: Iterable<Readonly<Tally>>): Tally {
  const sum = emptyTally();
  for (const tally of tallies) for (const column of tallyColumns) sum[column] += tally[column];
  return sum;
}

export const threatsIn = (counts: ThreatCounts) => counts.malware + counts.phishing + counts.spam;

/** The most frequent kind of threat; of two that tie, the more dangerous. */
export function topThreatIn(counts: ThreatCounts): Category | "none" {
  const top = categories.reduce((best, each) => (counts[each] > counts[best] ? each : best));
  return counts[top] > 0 ? top : "none";
}
