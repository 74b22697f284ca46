import type { Feature } from "../http/feature.ts";
import type { Store } from "../store/store.ts";
import { exportRoute } from "./export-route.ts";
import { analyticsRoutes } from "./routes.ts";

export function analyticsFeature({ store }: { readonly store: Store }): Feature {
  return { routes: [...analyticsRoutes(store), exportRoute(store)] };
}
