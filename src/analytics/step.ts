import type { Settings } from "../config/settings.ts";
import type { Step } from "../pipeline/steps.ts";

export function analyticsStep(_settings: Settings): Step {
  return { record() {}, retract() {} };
}
