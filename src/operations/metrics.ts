// Prometheus metrics. Every label comes from a fixed set: no address, domain or path is ever one.
import { Counter, Gauge, Histogram, Registry } from "prom-client";
import { version } from "../config/package.ts";
import type { Exchange } from "../http/app.ts";
import { checkIds, worstOf } from "./checks/check.ts";
import type { Reading } from "./status.ts";

/** One value, none, or a label's name with a value for each of its values. */
type Values = number | null | undefined | readonly [label: string, values: Readonly<Record<string, number>>];

const seconds = (milliseconds: number | null) => (milliseconds === null ? null : milliseconds / 1000);

/** A name that ends in _total is a counter. */
function seriesOf({
  receiver,
  backlog,
  disk,
  counts,
  checks,
  ...reading
}: Reading): Record<string, [help: string, Values]> {
  const cpu = process.cpuUsage();
  const levels = checkIds.map((id) => [
    id,
    ["ok", "warning", "failed"].indexOf(worstOf(checks.filter((each) => each.id === id))),
  ]);
  const noEmails = { clean: 0, spam: 0, phishing: 0, malware: 0, unknown: 0 };
  return {
    sundew_build_info: ["The running version.", ["version", { [version]: 1 }]],
    sundew_check_status: [
      "Each set-up check: 0 passed or skipped, 1 warning, 2 failed.",
      ["check", Object.fromEntries(levels)],
    ],
    sundew_smtp_connections_total: ["SMTP connections, refused ones included.", receiver?.connections],
    sundew_smtp_open_connections: ["Open SMTP connections.", receiver?.openConnections],
    sundew_smtp_held_bytes: ["Bytes of messages that are arriving.", receiver?.bytesHeld],
    sundew_smtp_messages_total: ["Messages stored and acknowledged.", receiver?.accepted],
    sundew_smtp_refusals_total: ["SMTP refusals.", ["reason", receiver?.refusals ?? {}]],
    sundew_last_received_timestamp_seconds: ["When mail last came over SMTP.", seconds(reading.lastArrival)],
    sundew_backlog_messages: ["Messages that wait for analysis.", backlog.messages],
    sundew_backlog_age_seconds: ["How long the oldest of them has waited.", seconds(backlog.ageMs)],
    sundew_webhook_deliveries: [
      "Webhook deliveries that wait, or were given up.",
      ["status", { ...reading.deliveries }],
    ],
    sundew_emails: ["Stored emails.", ["threat_type", { ...noEmails, ...counts.emailsByType }]],
    sundew_honeypots: ["Honeypots.", counts.honeypots],
    sundew_active_honeypots: ["Honeypots whose status is active.", counts.activeHoneypots],
    sundew_database_bytes: ["The size of the database file.", disk.databaseBytes],
    sundew_wal_bytes: ["The size of its write-ahead log.", disk.walBytes],
    sundew_disk_free_bytes: ["Free space on the data folder's disk.", disk.freeBytes],
    sundew_disk_size_bytes: ["The size of that disk.", disk.totalBytes],
    sundew_last_backup_timestamp_seconds: ["When the last backup was complete.", seconds(reading.lastBackup)],
    process_cpu_seconds_total: ["CPU time of the main process.", (cpu.user + cpu.system) / 1e6],
    process_resident_memory_bytes: ["Resident memory of the main process.", process.memoryUsage.rss()],
    process_start_time_seconds: ["When the main process started.", seconds(performance.timeOrigin)],
  };
}

export type Metrics = ReturnType<typeof createMetrics>;

export function createMetrics() {
  const requests = new Counter({
    name: "sundew_http_requests_total",
    help: "HTTP requests.",
    labelNames: ["operation", "status"],
    registers: [],
  });
  const durations = new Histogram({
    name: "sundew_http_request_duration_seconds",
    help: "The time to answer an HTTP request.",
    labelNames: ["operation"],
    buckets: [0.005, 0.025, 0.1, 0.5, 2.5, 10],
    registers: [],
  });
  return {
    observe({ operation, status, milliseconds }: Exchange): void {
      requests.inc({ operation, status });
      durations.observe({ operation }, milliseconds / 1000);
    },
    async render(reading: Reading) {
      const registry = new Registry();
      for (const [name, [help, values]] of Object.entries(seriesOf(reading))) {
        if (values === null || values === undefined) continue;
        const options = {
          name,
          help,
          labelNames: typeof values === "number" ? [] : [values[0]],
          registers: [registry],
        };
        const metric = name.endsWith("_total") ? new Counter(options) : new Gauge(options);
        if (typeof values === "number") metric.inc(values);
        else for (const [label, value] of Object.entries(values[1])) metric.labels(label).inc(value);
      }
      registry.registerMetric(requests);
      registry.registerMetric(durations);
      return { contentType: registry.contentType, content: await registry.metrics() };
    },
  };
}
