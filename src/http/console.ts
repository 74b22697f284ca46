import type { Feature } from "./feature.ts";

export function consoleFeature(_needs: object): Feature {
  return {};
}
