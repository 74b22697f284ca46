// Joins the model's opinion and the rules' points into scores. docs/detection.md gives the arithmetic.
import { type Assessment, evidenceFrom, modelledCodes } from "./assess.ts";
import { sigmoid } from "./model/logistic.ts";
import { explain, logOdds, type Model, POINTS_PER_LOG_ODDS } from "./model/predict.ts";
import { type Category, type Finding, type Scores, severityFloors, THREAT } from "./verdict.ts";

export const modelFindings = {
  spam: { code: "model_spam", category: "spam", description: "The words and the structure resemble spam." },
  phishing: {
    code: "model_phishing",
    category: "phishing",
    description: "The words and the structure resemble phishing.",
  },
} as const;

const bounded = (score: number) => Math.max(0, Math.min(100, Math.round(score)));

export function pointsFor(findings: readonly Finding[], ...wanted: Category[]): number {
  return findings.reduce((sum, { category, points }) => (wanted.includes(category) ? sum + points : sum), 0);
}

export function judge(
  model: Model,
  { reading, findings, features }: Assessment,
): { scores: Scores; findings: readonly Finding[] } {
  const points = bounded(THREAT + POINTS_PER_LOG_ODDS * logOdds(model, "unwanted", features));
  const spamPoints = pointsFor(findings, "spam");
  const phishingPoints = pointsFor(findings, "phishing");
  const total = bounded(points + spamPoints + phishingPoints);

  // The model has weighed the message rules already. It never saw a failed DMARC check, a file or the admin's rules.
  const unseen = findings.filter(({ code }) => !modelledCodes.has(code) || /protected|colleague/.test(code));
  const lean = logOdds(model, "phishing", features) + pointsFor(unseen, "phishing") / (2 * POINTS_PER_LOG_ODDS);
  const outright = findings.some((finding) => finding.category === "spam" && finding.points >= 40);
  const kind = phishingPoints >= THREAT || (lean >= 0 && !outright) ? "phishing" : "spam";
  const scores = {
    malware: bounded(pointsFor(findings, "malware")),
    phishing:
      kind === "phishing"
        ? total
        : Math.min(THREAT - 1, total, bounded(Math.max(phishingPoints, total * sigmoid(lean)))),
    spam: kind === "spam" ? total : Math.min(total, bounded(points + spamPoints)),
  };
  if (points === 0 || total < severityFloors.low) return { scores, findings };
  const evidence = evidenceFrom(explain(model, reading, features));
  return { scores, findings: [{ ...modelFindings[kind], points, evidence }, ...findings] };
}

export const sharedPoints = {
  code: "shared_points",
  description: "Spam and phishing findings also count towards each other's score.",
} as const;

/** What each score from 25 up owes to the other category, so that its own findings add up to it. */
export function carriedOver(scores: Scores, findings: readonly Finding[]): Finding[] {
  return (
    [
      ["phishing", "spam"],
      ["spam", "phishing"],
    ] as const
  ).flatMap(([category, other]) => {
    const points = scores[category] - pointsFor(findings, category);
    if (scores[category] < severityFloors.low || points <= 0) return [];
    return [{ ...sharedPoints, category, points, evidence: `from the ${other} findings` }];
  });
}
