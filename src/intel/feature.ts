import type { Feature } from "../http/feature.ts";

export function intelFeature(_needs: object): Feature {
  return {};
}
