import Type from "typebox";
import { type Download, fileRoute, type Route, route } from "../http/route.ts";
import { partial } from "../http/shapes.ts";
import type { Board } from "./checks/board.ts";
import { Status } from "./shapes.ts";
import { presentStatus, type Reading } from "./status.ts";
import { MINUTE } from "./wording.ts";

interface Needs {
  readonly board: Board;
  read(): Promise<Reading>;
  renderMetrics(reading: Reading): Promise<Download>;
}

/** However often a caller asks, DNS, clamd and the relay are asked no more often than this. */
const MIN_REFRESH_MS = 1000;

export function operationsRoutes({ board, read, renderMetrics }: Needs): Route[] {
  const shared = { method: "get", tag: "Service", permission: "metrics:read" } as const;
  return [
    route({
      ...shared,
      id: "getStatus",
      path: "/v1/status",
      summary: "Get the appliance's state and its set-up checks",
      description:
        "The backlog, the disk, the counts, and the checks of `sundew doctor`, each with what to do if it fails. Checks that use the network run in the background, and `checked_at` gives their age.",
      query: partial({
        refresh: Type.Boolean({ description: "Run all the checks now, and wait for them.", example: true }),
      }),
      response: Status,
      async handler({ query }) {
        if (query.refresh) await board.refresh(MIN_REFRESH_MS);
        else void board.refresh(5 * MINUTE);
        return presentStatus(await read());
      },
    }),
    fileRoute({
      ...shared,
      id: "getMetrics",
      path: "/metrics",
      summary: "Get metrics for Prometheus",
      description: "In the Prometheus text format. No label holds an address or a domain.",
      contentTypes: ["text/plain"],
      handler: async () => renderMetrics(await read()),
    }),
  ];
}
