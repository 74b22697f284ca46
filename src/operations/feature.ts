import type { Log } from "../config/log.ts";
import type { Exchange } from "../http/app.ts";
import type { Feature } from "../http/feature.ts";
import { noteLastArrival } from "./arrivals.ts";
import { createBackupSchedule } from "./backup/schedule.ts";
import { type CheckNeeds, quickProbes, slowProbes } from "./checks/all.ts";
import { createBoard } from "./checks/board.ts";
import { failed, ok } from "./checks/check.ts";
import { sampleDisk } from "./disk.ts";
import type { Metrics } from "./metrics.ts";
import { repeat } from "./repeat.ts";
import { createRetention } from "./retention/apply.ts";
import { operationsRoutes } from "./routes.ts";
import { noteListener } from "./running.ts";
import { createGauge, type StatusNeeds } from "./status.ts";
import { raiseWarnings } from "./warnings.ts";
import { MINUTE } from "./wording.ts";

interface Needs extends CheckNeeds, StatusNeeds {
  readonly log: Log;
  watchExchanges(listener: (exchange: Exchange) => void): void;
}

const SLOW_CHECKS_MS = 15 * MINUTE;

export function operationsFeature(needs: Needs): Feature {
  const { settings, store, log } = needs;
  const stopping = new AbortController();
  const { signal } = stopping;
  const running: Promise<unknown>[] = [];

  // The receiver's thread is asked: a connection of our own would count as a sender's, and could displace one.
  const listener = async () =>
    (await needs.receiverStats())
      ? ok(`Sundew listens on port ${needs.listening()?.port}.`)
      : failed("The receiver is not listening.", "Check the log.");
  const board = createBoard({ ...quickProbes(needs), listener }, slowProbes(needs));

  // Loaded at the first request, so that it does not slow the start.
  let loaded: Promise<Metrics> | undefined;
  const metrics = () => (loaded ??= import("./metrics.ts").then((module) => module.createMetrics()));
  needs.watchExchanges((exchange) => void metrics().then(({ observe }) => observe(exchange)));

  async function watch(): Promise<void> {
    void board.refresh(SLOW_CHECKS_MS);
    for (const { id, subject, summary, fix } of await raiseWarnings(store, settings, await board.look())) {
      log.warn({ check: id, subject, fix }, summary);
    }
    await Promise.all([noteLastArrival(store), sampleDisk(store, settings)]);
  }

  const retain = createRetention(needs, signal);
  async function applyRetention(): Promise<void> {
    const removed = await retain();
    if (removed.emails + removed.raw_messages > 0) log.info(removed, "retention removed mail");
  }

  return {
    routes: operationsRoutes({
      board,
      read: createGauge(needs, board),
      renderMetrics: async (reading) => (await metrics()).render(reading),
    }),
    async start() {
      const listening = needs.listening();
      // A full disk must not keep the admin from signing in.
      if (listening)
        await noteListener(store, listening).catch((err: unknown) => log.error({ err }, "cannot note the port"));
      const { warnings, retention, backup } = settings;
      const every = (task: string, gapMs: number, work: () => Promise<unknown>, firstAfterMs = 0) =>
        running.push(repeat({ task, gapMs, firstAfterMs, log, signal }, work));
      every("check the set-up", warnings.interval, watch, warnings.interval);
      every("apply retention", retention.interval, applyRetention);
      if (backup.interval !== null) {
        every("back up", Math.min(backup.interval, MINUTE), createBackupSchedule(needs, backup.interval, signal));
      }
    },
    async stop() {
      stopping.abort();
      await Promise.all(running);
    },
  };
}
