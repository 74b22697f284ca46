import type { Settings } from "../config/settings.ts";
import type { Message } from "../message/message.ts";
import type { Facts } from "./facts.ts";
import type { Rule } from "./rule.ts";
import type { Finding, Verdict } from "./verdict.ts";
import { shippedWeights } from "./weights.ts";

export interface Scorer {
  score(message: Message, facts: Facts): Verdict;
}

const rules: Rule[] = [
  {
    code: "link_numeric_host",
    category: "phishing",
    description: "A link leads to an IP address.",
    check: ({ message }) => message.links.find((link) => link.domain === null)?.target ?? null,
  },
];

/** `learned` is what `sundew train` added to the shipped model. */
export function createScorer(settings: Settings["scoring"], _learned: Uint8Array | null): Scorer {
  const weights = { ...shippedWeights, ...settings.weights };
  return {
    score(message, facts) {
      const scores = { malware: 0, phishing: 0, spam: 0 };
      const findings: Finding[] = [];
      for (const { code, category, description, check } of rules) {
        const evidence = check({ message, facts });
        if (evidence === null) continue;
        const points = weights[code] ?? 0;
        findings.push({ code, category, points, description, evidence });
        scores[category] = Math.min(100, scores[category] + points);
      }
      return { scores, findings, complete: message.limitsHit.length === 0 };
    },
  };
}
