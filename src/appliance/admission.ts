// Decides when senders are asked to come back later: when the disk is nearly full, and when analysis falls behind.
import { randomUUID } from "node:crypto";
import { codeOf } from "../config/failure.ts";
import type { Log } from "../config/log.ts";
import type { Settings } from "../config/settings.ts";
import type { Pipeline } from "../pipeline/pipeline.ts";
import { type Arrival, backlogAge, heaviestNetworks } from "../pipeline/queue.ts";
import type { DeliveryOutcome } from "../smtp/hooks.ts";
import { emptyLog, measureSpace, roomIn } from "../store/space.ts";
import type { Store } from "../store/store.ts";

export interface Restrictions {
  readonly diskFull: boolean;
  readonly busyNetworks: readonly string[];
}

export interface Admission {
  accept(arrival: Arrival): Promise<DeliveryOutcome>;
  diskFull(): boolean;
  stop(): void;
}

interface Needs {
  readonly settings: Settings;
  readonly store: Store;
  readonly log: Log;
  readonly pipeline: Pipeline;
  onChange(restrictions: Restrictions): void;
}

/** About what a message's rows and index pages add to the log. */
const INDEX_BYTES = 256 * 1024;
const CHECK_MS = 500;
/** Counting a large backlog takes a scan, so it is done at every tenth check. */
const CHECKS_PER_RANKING = 10;

export function startAdmission({ settings, store, log, pipeline, onChange }: Needs): Admission {
  function measure(needed = 1): number {
    const roomNow = () => roomIn(measureSpace(store, settings.storage.min_free));
    const found = roomNow();
    if (found >= needed) return found;
    try {
      emptyLog(store);
    } catch (error) {
      if (codeOf(error) !== "SQLITE_FULL") throw error;
    }
    return roomNow();
  }

  let room = measure();
  let current: Restrictions = { diskFull: false, busyNetworks: [] };
  let checks = 0;

  function update(change: Partial<Restrictions>): void {
    const next = { ...current, ...change };
    if (JSON.stringify(next) === JSON.stringify(current)) return;
    const lifted = !next.diskFull && next.busyNetworks.length === 0;
    const details = { disk_full: next.diskFull, busy_networks: next.busyNetworks.slice(0, 10) };
    if (lifted) log.info("taking all mail again");
    else log.warn(details, "asking senders to retry later");
    current = next;
    onChange(next);
  }

  async function check(): Promise<void> {
    room = measure();
    update({ diskFull: room <= 0 });
    if (backlogAge(store) <= settings.analysis.max_backlog) {
      checks = 0;
      update({ busyNetworks: [] });
    } else if (checks++ % CHECKS_PER_RANKING === 0) {
      update({ busyNetworks: await heaviestNetworks(store) });
    }
  }
  const timer = setInterval(
    () => check().catch((error: unknown) => log.error({ err: error }, "cannot check the disk and the backlog")),
    CHECK_MS,
  );

  return {
    async accept(arrival) {
      // The bytes are on disk twice until the log is checkpointed.
      const needed = arrival.brotli.length * 2 + INDEX_BYTES;
      if (needed > room) room = measure(needed);
      if (needed > room) return { kind: "no_space", reason: "storing it would leave less than storage.min_free" };
      room -= needed;
      try {
        const queueId = newQueueId();
        log.debug({ queue_id: queueId, message: await pipeline.accept(arrival) }, "stored");
        return { kind: "stored", queueId };
      } catch (error) {
        if (codeOf(error) === "SQLITE_FULL") return { kind: "no_space", reason: "the disk is full" };
        throw error;
      }
    },
    diskFull: () => room <= 0,
    stop: () => clearInterval(timer),
  };
}

/** It looks like any mail server's. The message's own id would tell a sender how much mail arrives here. */
function newQueueId(): string {
  return randomUUID().slice(-11).toUpperCase();
}
