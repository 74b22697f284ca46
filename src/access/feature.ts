import type { Log } from "../config/log.ts";
import type { Settings } from "../config/settings.ts";
import type { Feature } from "../http/feature.ts";
import type { Gate } from "../http/gate.ts";
import { createRelay } from "../outbound/relay.ts";
import type { Store } from "../store/store.ts";
import { auditLogRoute } from "./audit-log.ts";
import { createGate } from "./gate.ts";
import { createKeyLimits } from "./key-limits.ts";
import { keyRoutes } from "./key-routes.ts";
import { createLinkMailer } from "./link-mail.ts";
import { signInRoutes } from "./sign-in-routes.ts";
import { createThrottle } from "./throttle.ts";
import { pruneTokens } from "./tokens.ts";
import { userRoutes } from "./user-routes.ts";

interface Needs {
  readonly settings: Settings;
  readonly store: Store;
  readonly log: Log;
  publicUrl(): string;
  isCaught(address: string): boolean;
}

const FAILURES_PER_MINUTE = 30;
/** A crash forgets at most this much of the keys' counts. */
const UPKEEP_MS = 5000;

export function accessFeature(needs: Needs): Feature & { readonly gate: Gate } {
  const { settings, store, log } = needs;
  const relay = createRelay(settings);
  const mailer = relay && createLinkMailer({ ...needs, relay });
  const limits = createKeyLimits(store);
  const failures = createThrottle(FAILURES_PER_MINUTE, "bad keys or tokens");
  const upkeep = () =>
    Promise.all([limits.save(), pruneTokens(store)]).catch((err: unknown) =>
      log.warn({ err }, "cannot save rate limit counts or prune tokens"),
    );
  let timer: NodeJS.Timeout | undefined;

  return {
    gate: createGate({ store, log, limits, failures }),
    routes: [
      ...keyRoutes(store),
      ...userRoutes(store),
      ...signInRoutes({ ...needs, mailer, failures }),
      auditLogRoute(store),
    ],
    start() {
      timer = setInterval(upkeep, UPKEEP_MS);
    },
    stop() {
      clearInterval(timer);
      mailer?.stop();
      return limits.save();
    },
  };
}
