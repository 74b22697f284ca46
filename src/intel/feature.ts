import type { Log } from "../config/log.ts";
import type { Settings } from "../config/settings.ts";
import { generationRoutes } from "../honeypots/generate-routes.ts";
import type { Feature } from "../http/feature.ts";
import type { Analysers } from "../pipeline/analysers.ts";
import type { Ledger } from "../pipeline/ledger.ts";
import type { Store } from "../store/store.ts";
import { abuseReportRoute } from "./abuse-report-route.ts";
import { openBatch } from "./batch.ts";
import { campaignRoutes } from "./campaigns/routes.ts";
import { overrideRoutes } from "./feeds/override-routes.ts";
import { publisherOf } from "./feeds/publisher.ts";
import { feedRoutes } from "./feeds/routes.ts";
import { createSnapshots } from "./feeds/snapshot.ts";
import { taxiiRoutes } from "./feeds/taxii.ts";
import { indicatorRoutes } from "./indicators/routes.ts";
import { leakRoutes } from "./leaks/routes.ts";
import { countTries, reportHarvest } from "./patterns/harvest.ts";
import { prune } from "./pruning.ts";

interface Needs {
  readonly settings: Settings;
  readonly store: Store;
  readonly ledger: Ledger;
  readonly analysers: Analysers;
  readonly log: Log;
  publicUrl(): string;
}

const PRUNE_EVERY_MS = 3_600_000;

export function intelFeature(needs: Needs): Feature {
  const { settings, store, log, publicUrl } = needs;
  const countTry = countTries(settings.intel.harvest_addresses);
  const snapshots = createSnapshots(store, settings);
  const stopping = new AbortController();
  let timer: NodeJS.Timeout | undefined;
  let pruning: Promise<void> | undefined;
  return {
    routes: [
      ...generationRoutes(store),
      abuseReportRoute(needs),
      ...campaignRoutes(needs),
      ...leakRoutes(store),
      ...indicatorRoutes(store),
      ...feedRoutes(snapshots, publicUrl),
      ...overrideRoutes(needs),
      ...taxiiRoutes(snapshots, () => publisherOf(store, settings), publicUrl),
    ],
    start() {
      timer = setInterval(() => {
        pruning = prune(store, settings, stopping.signal).catch((error: unknown) =>
          log.warn({ err: error }, "could not prune expired evidence"),
        );
      }, PRUNE_EVERY_MS);
    },
    stop() {
      clearInterval(timer);
      stopping.abort();
      return pruning;
    },
    onUnknownRecipient({ ip, recipient }) {
      const harvest = countTry(ip, recipient, Date.now());
      if (!harvest) return;
      store
        .write((tx) => reportHarvest(openBatch(tx, settings), harvest))
        .catch((error: unknown) => log.warn({ err: error }, "could not note a harvest"));
    },
  };
}
