// Starts due reports, generates them and mails them. node-cron only gives the beat: what is due is in the database.
import type { ScheduledTask } from "node-cron";
import { createRelay } from "../outbound/relay.ts";
import { deliverNext } from "./delivery.ts";
import { expireInstances, sweepFiles } from "./files.ts";
import { dueReports, startDueReport } from "./reports.ts";
import { generateNext, type Needs } from "./runner.ts";

export interface Background {
  start(): Promise<void>;
  /** There is a report to generate. */
  wake(): void;
  stop(): Promise<void>;
}

export function createBackground(needs: Needs): Background {
  const { store, settings, log } = needs;
  const relay = createRelay(settings);
  const stopping = new AbortController();
  let ticks: ScheduledTask | undefined;

  function complain(error: unknown): void {
    if (!stopping.signal.aborted) log.error({ err: error }, "the work on reports failed, and will be tried again");
  }

  /** Runs `step` until it finds nothing to do. A call while that goes on joins it. */
  function loop(step: () => Promise<boolean>): () => Promise<void> {
    let running: Promise<void> | undefined;
    async function drain(): Promise<void> {
      for (let more = true; more && !stopping.signal.aborted; ) more = await step();
    }
    return () => {
      running ??= drain()
        .catch(complain)
        .finally(() => {
          running = undefined;
        });
      return running;
    };
  }

  const deliver = loop(async () => relay !== null && deliverNext(needs, relay));
  const generate = loop(async () => {
    const found = await generateNext(needs, stopping.signal);
    void deliver();
    return found;
  });
  const tick = loop(async () => {
    const now = Date.now();
    if (store.get(dueReports(now))) return store.write((tx) => startDueReport(tx, now));
    void generate();
    void deliver();
    if (settings.reports.max_age) await expireInstances(store, now - settings.reports.max_age);
    return false;
  });

  return {
    async start() {
      const { schedule } = await import("node-cron");
      ticks = schedule("*/10 * * * * *", () => void tick(), { timezone: "UTC", suppressMissedWarning: true });
      void tick();
      // Whatever a crash left behind.
      sweepFiles(store).catch(complain);
    },
    wake: () => void generate(),
    async stop() {
      stopping.abort();
      await ticks?.destroy();
      await generate();
    },
  };
}
