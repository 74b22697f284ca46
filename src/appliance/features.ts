import { accessFeature } from "../access/feature.ts";
import { analyticsFeature } from "../analytics/feature.ts";
import type { Log } from "../config/log.ts";
import { emailRoutes } from "../emails/routes.ts";
import { verdictsFeature } from "../emails/verdicts.ts";
import { eventsFeature } from "../events/feature.ts";
import { isCaught } from "../honeypots/match.ts";
import { honeypotRoutes } from "../honeypots/routes.ts";
import type { Exchange } from "../http/app.ts";
import { consoleFeature } from "../http/console.ts";
import { documentationFeature } from "../http/documentation.ts";
import type { Feature } from "../http/feature.ts";
import { healthRoutes } from "../http/health.ts";
import { intelFeature } from "../intel/feature.ts";
import { operationsFeature } from "../operations/feature.ts";
import type { Locator } from "../pipeline/geoip.ts";
import { reportsFeature } from "../reports/feature.ts";
import type { ReceiverStats } from "../smtp/receiver.ts";
import type { Core } from "./core.ts";
import type { Listening } from "./smtp-thread.ts";

/** All that a feature may ask for. Each declares the part that it needs, and uses none of it before a call or `start`. */
export interface Context extends Core {
  readonly log: Log;
  readonly locator: Locator;
  /** The base of every link, with no trailing slash. */
  publicUrl(): string;
  /** Why mail can't be taken, or null. */
  obstacle(): string | null;
  /** Where the receiver listens; undefined until it does. */
  listening(): Listening | undefined;
  receiverStats(): Promise<ReceiverStats | undefined>;
  /** Calls `listener` after each HTTP request. */
  watchExchanges(listener: (exchange: Exchange) => void): void;
}

export function createFeatures(context: Context) {
  const access = accessFeature({ ...context, isCaught: (address) => isCaught(context.store, address) });
  const features: Feature[] = [
    { routes: honeypotRoutes(context) },
    { routes: emailRoutes(context) },
    verdictsFeature(context),
    intelFeature(context),
    analyticsFeature(context),
    reportsFeature(context),
    eventsFeature(context),
    access,
    operationsFeature(context),
    { routes: healthRoutes(context.obstacle) },
    consoleFeature(),
  ];
  const routes = features.flatMap((feature) => feature.routes ?? []);
  return { gate: access.gate, features: [...features, documentationFeature(routes, context.publicUrl)] };
}
