import type { Feature } from "../http/feature.ts";

export function analyticsFeature(_needs: object): Feature {
  return {};
}
