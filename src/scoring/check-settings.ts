import { Failure } from "../config/failure.ts";
import type { Settings } from "../config/settings.ts";
import { compileCustomRules } from "./custom-rules.ts";
import { shippedWeights } from "./weights.ts";

/** Throws a Failure for an unknown rule code or a bad custom rule. Loads neither the model nor the rules. */
export function checkScoringSettings(settings: Settings["scoring"]): void {
  const unknown = Object.keys(settings.weights).find((code) => !Object.hasOwn(shippedWeights, code));
  if (unknown !== undefined) {
    const problem = `no rule with points has the code ${JSON.stringify(unknown)}. The codes are in docs/rules.md.`;
    throw new Failure("validation_error", `scoring.weights: ${problem}`);
  }
  compileCustomRules(settings.custom_rules);
}
