export const categories = ["malware", "phishing", "spam"] as const;
export type Category = (typeof categories)[number];

export const threatTypes = [...categories, "clean", "unknown"] as const;
export type ThreatType = (typeof threatTypes)[number];

export const severities = ["none", "low", "medium", "high", "critical"] as const;
export type Severity = (typeof severities)[number];

/** A score from here up is a threat. */
export const THREAT = 50;

export interface Finding {
  readonly code: string;
  readonly category: Category;
  readonly points: number;
  readonly description: string;
  readonly evidence: string;
}

/** Whole numbers from 0 to 100. */
export type Scores = Readonly<Record<Category, number>>;

export interface Verdict {
  readonly scores: Scores;
  readonly findings: readonly Finding[];
  /** False when a limit or a failure left part of the message unread. */
  readonly complete: boolean;
}

export interface Rating {
  readonly threatScore: number;
  readonly threatType: ThreatType;
  readonly severity: Severity;
}

/** Spam from 50 to 100 counts as 50 to 74, so that a threshold of 75 selects only phishing and malware. */
export function rate(scores: Scores, complete: boolean): Rating {
  const spam = scores.spam < THREAT ? scores.spam : THREAT + Math.round(((scores.spam - THREAT) * 24) / 50);
  const threatScore = Math.max(spam, scores.phishing, scores.malware);
  return {
    threatScore,
    threatType: categories.find((category) => scores[category] >= THREAT) ?? (complete ? "clean" : "unknown"),
    severity: severityOf(threatScore),
  };
}

/** The lowest threat score of each severity. */
export const severityFloors: Readonly<Record<Severity, number>> = {
  none: 0,
  low: 25,
  medium: 50,
  high: 75,
  critical: 90,
};

export function severityOf(threatScore: number): Severity {
  return severities.findLast((severity) => threatScore >= severityFloors[severity]) ?? "none";
}
