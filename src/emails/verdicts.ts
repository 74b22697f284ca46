import type { Feature } from "../http/feature.ts";

export function verdictsFeature(_needs: object): Feature {
  return {};
}
