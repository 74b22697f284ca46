import type { Feature } from "../http/feature.ts";

export function operationsFeature(_needs: object): Feature {
  return {};
}
