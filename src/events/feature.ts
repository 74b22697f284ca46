import type { Feature } from "../http/feature.ts";

export function eventsFeature(_needs: object): Feature {
  return {};
}
