import type { Log } from "../config/log.ts";
import type { Exchange } from "../http/app.ts";
import type { Feature } from "../http/feature.ts";
import { type CheckNeeds, quickProbes, slowProbes } from "./checks/all.ts";
import { createBoard } from "./checks/board.ts";
import { createMetrics } from "./metrics.ts";
import { operationsRoutes } from "./routes.ts";
import { createGauge, type StatusNeeds } from "./status.ts";

interface Needs extends CheckNeeds, StatusNeeds {
  readonly log: Log;
  watchExchanges(listener: (exchange: Exchange) => void): void;
}

export function operationsFeature(needs: Needs): Feature {
  const board = createBoard(quickProbes(needs), slowProbes(needs));
  const metrics = createMetrics();
  needs.watchExchanges(metrics.observe);
  return { routes: operationsRoutes({ board, read: createGauge(needs, board), renderMetrics: metrics.render }) };
}
