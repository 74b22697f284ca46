import type { Feature } from "../http/feature.ts";

export function reportsFeature(_needs: object): Feature {
  return {};
}
