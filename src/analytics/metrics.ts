// The figures that are worked out from tallies.
import { type Tally, type TallyColumn, threatsIn } from "./tally.ts";

export const rounded = (value: number) => Math.round(value * 100) / 100 + 0;

export const percentage = (part: number, whole: number) => (whole === 0 ? 0 : rounded((100 * part) / whole));

/** In percent. It is 0 where there was nothing before. */
export const change = (now: number, before: number) => percentage(now - before, before);

export const trends = ["up", "down", "stable"] as const;
export type Trend = (typeof trends)[number];

const STABLE_WITHIN = 0.05;

/** With no mail at all in the earlier period, there is no direction to tell. */
export function trend(now: number, before: number, hasBaseline: boolean): Trend {
  if (!hasBaseline || Math.abs(now - before) <= before * STABLE_WITHIN) return "stable";
  return now > before ? "up" : "down";
}

export const threatRate = (tally: Tally) => (tally.emails === 0 ? 0 : (100 * threatsIn(tally)) / tally.emails);

interface Definition {
  readonly needs: readonly TallyColumn[];
  of(tally: Tally): number;
}

export const metrics = {
  total_emails: { needs: ["emails"], of: (tally) => tally.emails },
  threats_detected: { needs: ["malware", "phishing", "spam"], of: threatsIn },
  detection_rate: { needs: ["emails", "malware", "phishing", "spam"], of: (tally) => rounded(threatRate(tally)) },
  malware_count: { needs: ["malware"], of: (tally) => tally.malware },
  spam_count: { needs: ["spam"], of: (tally) => tally.spam },
  phishing_count: { needs: ["phishing"], of: (tally) => tally.phishing },
  average_threat_score: {
    needs: ["emails", "score_sum"],
    of: (tally) => (tally.emails === 0 ? 0 : rounded(tally.score_sum / tally.emails)),
  },
} satisfies Record<string, Definition>;

export type Metric = keyof typeof metrics;
export const metricNames = Object.keys(metrics) as Metric[];

export function metricsOf(tally: Tally) {
  return {
    total_emails: tally.emails,
    threats_detected: threatsIn(tally),
    detection_rate: metrics.detection_rate.of(tally),
    malware_count: tally.malware,
    spam_count: tally.spam,
    phishing_count: tally.phishing,
  };
}

export function comparisonOf(now: Tally, before: Tally) {
  return {
    has_baseline: before.emails > 0,
    total_emails_change: change(now.emails, before.emails),
    threats_detected_change: change(threatsIn(now), threatsIn(before)),
    detection_rate_change: change(threatRate(now), threatRate(before)),
    malware_count_change: change(now.malware, before.malware),
    spam_count_change: change(now.spam, before.spam),
    phishing_count_change: change(now.phishing, before.phishing),
  };
}
