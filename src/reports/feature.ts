import type { Feature } from "../http/feature.ts";
import { createBackground } from "./background.ts";
import { envelopedRoutes } from "./enveloped-routes.ts";
import { reportRoutes } from "./routes.ts";
import type { Needs } from "./runner.ts";

export function reportsFeature(needs: Needs & { publicUrl(): string }): Feature {
  const { start, stop, wake } = createBackground(needs);
  return { routes: [...reportRoutes({ ...needs, wake }), ...envelopedRoutes({ ...needs, wake })], start, stop };
}
