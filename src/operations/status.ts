// What /v1/status and /metrics both report.
import { version } from "../config/package.ts";
import type { Settings } from "../config/settings.ts";
import { deliveryBacklog } from "../events/backlog.ts";
import { isoTime } from "../http/shapes.ts";
import { measureBacklog } from "../pipeline/queue.ts";
import type { ReceiverStats } from "../smtp/receiver.ts";
import { getMeta } from "../store/meta.ts";
import type { Store } from "../store/store.ts";
import { lastArrival } from "./arrivals.ts";
import { LAST_BACKUP } from "./backup/write.ts";
import type { Board } from "./checks/board.ts";
import { worstOf } from "./checks/check.ts";
import { createCounter } from "./counts.ts";
import { measureDisk } from "./disk.ts";
import type { Status } from "./shapes.ts";

export interface StatusNeeds {
  readonly settings: Settings;
  readonly store: Store;
  listening(): { readonly host: string; readonly port: number; readonly hostname: string } | undefined;
  receiverStats(): Promise<ReceiverStats | undefined>;
}

export type Reading = Awaited<ReturnType<ReturnType<typeof createGauge>>>;

export function createGauge({ settings, store, listening, receiverStats }: StatusNeeds, board: Board) {
  const count = createCounter(store);
  return async () => {
    const [checks, counts, receiver] = await Promise.all([board.look(), count(), receiverStats()]);
    return {
      checks,
      counts,
      receiver,
      listening: listening(),
      backlog: measureBacklog(store),
      deliveries: deliveryBacklog(store),
      disk: measureDisk(store, settings),
      lastArrival: lastArrival(store),
      lastBackup: Number(getMeta(store, LAST_BACKUP)) || null,
    };
  };
}

export function presentStatus({ checks, counts, receiver, listening, backlog, disk, ...reading }: Reading): Status {
  return {
    status: worstOf(checks),
    version,
    started_at: isoTime(performance.timeOrigin),
    uptime_seconds: Math.floor(process.uptime()),
    last_received_at: isoTime(reading.lastArrival),
    smtp: {
      hostname: listening?.hostname ?? "",
      port: listening?.port ?? 0,
      open_connections: receiver?.openConnections ?? 0,
      accepted: receiver?.accepted ?? 0,
      refused: Object.values(receiver?.refusals ?? {}).reduce((sum, each) => sum + each, 0),
    },
    backlog: { messages: backlog.messages, oldest_seconds: Math.floor(backlog.ageMs / 1000) },
    webhook_deliveries: reading.deliveries,
    disk: {
      total_bytes: disk.totalBytes,
      free_bytes: disk.freeBytes,
      database_bytes: disk.databaseBytes + disk.walBytes,
      days_until_full: disk.daysUntilFull,
    },
    counts: {
      honeypots: counts.honeypots,
      active_honeypots: counts.activeHoneypots,
      emails: counts.emails,
      emails_by_type: counts.emailsByType,
    },
    last_backup_at: isoTime(reading.lastBackup),
    checks,
  };
}
