import type { Feature } from "../http/feature.ts";
import { createDispatcher, type Needs } from "./dispatcher.ts";
import { webhookRoutes } from "./routes.ts";
import { startSyslog } from "./syslog/sender.ts";
import { expireSyslog, tidyOutbox } from "./upkeep.ts";

const UPKEEP_MS = 60_000;

export function eventsFeature(needs: Needs): Feature {
  const { store, settings, log } = needs;
  const dispatcher = createDispatcher(needs);
  let stopSyslog: (() => Promise<void>) | undefined;
  let timer: NodeJS.Timeout | undefined;
  let tidying: Promise<void> | undefined;
  let stopped = false;

  async function tidy(): Promise<void> {
    try {
      await tidyOutbox(store, settings, () => stopped);
      const count = await expireSyslog(store, settings, () => stopped);
      if (count > 0) log.warn({ count }, "dropped events that the syslog server did not take in time");
    } catch (error) {
      log.error({ err: error }, "cannot prune the outbox");
    }
    if (!stopped) schedule();
  }

  function schedule(): void {
    timer = setTimeout(() => {
      tidying = tidy();
    }, UPKEEP_MS);
  }

  return {
    routes: webhookRoutes(store, dispatcher),
    start() {
      stopSyslog = startSyslog(needs);
      dispatcher.start();
      schedule();
    },
    async stop() {
      stopped = true;
      clearTimeout(timer);
      await Promise.all([dispatcher.stop(), stopSyslog?.(), tidying]);
    },
  };
}
