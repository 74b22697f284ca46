import type { Log } from "../config/log.ts";
import type { Feature } from "../http/feature.ts";
import type { Gate } from "../http/gate.ts";
import type { Store } from "../store/store.ts";
import { createGate } from "./gate.ts";
import { keyRoutes } from "./key-routes.ts";

interface Needs {
  readonly store: Store;
  readonly log: Log;
}

export function accessFeature(needs: Needs): Feature & { readonly gate: Gate } {
  return { gate: createGate(needs), routes: keyRoutes(needs.store) };
}
