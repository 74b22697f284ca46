import type { Feature } from "../http/feature.ts";
import { createDispatcher, type Needs } from "./dispatcher.ts";
import { webhookRoutes } from "./routes.ts";
import { tidyOutbox } from "./upkeep.ts";

const UPKEEP_MS = 60_000;

export function eventsFeature(needs: Needs): Feature {
  const { store, settings, log } = needs;
  const dispatcher = createDispatcher(needs);
  let timer: NodeJS.Timeout | undefined;
  let tidying: Promise<void> | undefined;
  let stopped = false;

  function tidy(): void {
    tidying ??= tidyOutbox(store, settings, () => stopped)
      .catch((error: unknown) => log.error({ err: error }, "cannot prune the webhook deliveries"))
      .finally(() => {
        tidying = undefined;
      });
  }

  return {
    routes: webhookRoutes(store, dispatcher),
    start() {
      dispatcher.start();
      timer = setInterval(tidy, UPKEEP_MS);
    },
    async stop() {
      stopped = true;
      clearInterval(timer);
      await Promise.all([dispatcher.stop(), tidying]);
    },
  };
}
