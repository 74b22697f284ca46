// Everything about a message that does not depend on the model's weights: the rules' findings and the features.
import { domainToASCII } from "node:url";
import type { Settings } from "../config/settings.ts";
import type { Message } from "../message/message.ts";
import { compileCustomRules } from "./custom-rules.ts";
import type { Facts } from "./facts.ts";
import { extractFeatures, type Features } from "./model/features.ts";
import { type Reading, read } from "./reading/reading.ts";
import { messageRules, rules } from "./rules/all.ts";
import { cameFromInside } from "./rules/transport.ts";
import { fold } from "./text/fold.ts";
import type { Finding } from "./verdict.ts";
import { shippedWeights } from "./weights.ts";

export interface Assessment {
  readonly reading: Reading;
  readonly findings: readonly Finding[];
  readonly features: Features;
}

/** A relay in front of Sundew breaks SPF, and often DKIM, for good mail too. */
const SHARE_BEHIND_RELAY = 0.2;

export const modelledCodes: ReadonlySet<string> = new Set(messageRules.map(({ code }) => code));

/** Short, on one line, and without characters that reorder the text around them. */
export function evidenceFrom(text: string): string {
  const line = text
    .slice(0, 300)
    .replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, " ")
    .trim()
    .toWellFormed();
  return text.length > 300 ? `${line}…` : line;
}

export function createAssessor(settings: Settings["scoring"]): (message: Message, facts: Facts) => Assessment {
  const weights = { ...shippedWeights, ...settings.weights };
  const active = [
    ...rules.map((rule) => ({ ...rule, points: weights[rule.code] ?? 0 })).filter(({ points }) => points !== 0),
    ...compileCustomRules(settings.custom_rules),
  ];
  const protection = {
    domains: settings.protected_domains
      .map((domain) => domainToASCII(domain.replace(/^[*@.]+|\.$/g, "")))
      .filter(Boolean),
    names: settings.protected_names.map(fold).filter((name) => name.trim()),
  };

  return (message, facts) => {
    const reading = read(message, facts, protection);
    const findings: Finding[] = [];
    for (const { code, category, description, points, check } of active) {
      const evidence = check(reading);
      if (evidence === null) continue;
      const share = code.startsWith("auth_") && cameFromInside(facts) ? SHARE_BEHIND_RELAY : 1;
      findings.push({
        code,
        category,
        points: Math.round(points * share),
        description,
        evidence: evidenceFrom(evidence),
      });
    }
    const codes = findings.map(({ code }) => code).filter((code) => modelledCodes.has(code));
    return { reading, findings, features: extractFeatures(reading, codes) };
  };
}
