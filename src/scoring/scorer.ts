// Message and facts to Verdict. The same input, settings and model always give the same verdict.
import type { Settings } from "../config/settings.ts";
import type { Message } from "../message/message.ts";
import { createAssessor, evidenceFrom } from "./assess.ts";
import { type Facts, noFacts } from "./facts.ts";
import { carriedOver, judge, pointsFor } from "./judge.ts";
import { decodeAddition } from "./model/addition.ts";
import type { Example } from "./model/learn.ts";
import { type ShippedModel, shippedModel } from "./model/shipped.ts";
import { THREAT, type Verdict } from "./verdict.ts";

export interface Scorer {
  score(message: Message, facts: Facts): Verdict;
  /** What `learn` needs of a message. */
  example(message: Message, facts: Facts): Example;
}

export const attachedThreat = {
  code: "attached_threat",
  description: "An attached message is spam or phishing, and the score is raised to match it.",
} as const;

export const analysisPartial = {
  code: "analysis_partial",
  category: "malware",
  points: 0,
  description: "A limit left part of the message unread.",
} as const;

/** `learned` is what `sundew train` added to the shipped model. */
export function createScorer(
  settings: Settings["scoring"],
  learned: Uint8Array | null,
  shipped: ShippedModel = shippedModel(),
): Scorer {
  const assess = createAssessor(settings);
  const model = { shipped, addition: learned && decodeAddition(learned) };

  function score(message: Message, facts: Facts): Verdict {
    const own = judge(model, assess(message, facts));
    const scores = { ...own.scores };
    const findings = [...own.findings];
    const allowance = own.findings.reduce(
      (sum, { category, points }) => sum + (category === "malware" ? 0 : Math.min(0, points)),
      0,
    );
    for (const inner of message.attached) {
      // The outer message has the inner one's file traits already.
      const verdict = score({ ...inner, fileTraits: [] }, noFacts);
      const category = verdict.scores.phishing >= THREAT ? "phishing" : "spam";
      const points = verdict.scores[category] + allowance - scores[category];
      if (verdict.scores[category] < THREAT || points <= 0) continue;
      scores[category] += points;
      const codes = verdict.findings.map(({ code }) => code).join(", ");
      findings.push({
        ...attachedThreat,
        category,
        points,
        evidence: evidenceFrom(`"${inner.subject.slice(0, 100)}": ${codes}`),
      });
    }
    const complete = message.limitsHit.length === 0;
    if (!complete) findings.push({ ...analysisPartial, evidence: evidenceFrom(message.limitsHit.join(", ")) });
    return { scores, findings: findings.sort((a, b) => b.points - a.points), complete };
  }

  return {
    score(message, facts) {
      const verdict = score(message, facts);
      return { ...verdict, findings: [...verdict.findings, ...carriedOver(verdict.scores, verdict.findings)] };
    },
    example(message, facts) {
      const { features, findings } = assess(message, facts);
      return { features, points: pointsFor(findings, "spam", "phishing") };
    },
  };
}
