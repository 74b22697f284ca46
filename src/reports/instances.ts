// The runs of reports.
import { sql, type Updateable } from "kysely";
import { Failure, notFound } from "../config/failure.ts";
import type { Caller } from "../http/caller.ts";
import { isoTime } from "../http/shapes.ts";
import type { Span } from "../http/time.ts";
import type { Reader } from "../store/connection.ts";
import { db } from "../store/sql.ts";
import type { Tables } from "../store/tables.ts";
import type { Transaction } from "../store/writer.ts";
import { instanceIds, reportIds } from "./ids.ts";
import type { Job } from "./job.ts";
import type { Instance } from "./shapes.ts";
import type { InstanceRow } from "./tables.ts";
import type { Clearance } from "./vocabulary.ts";

const MAX_WAITING = 100;

export const NO_RELAY = "No mail relay is set up, so delivery waits for one. Set outbound.smtp_url and restart Sundew.";

export const instanceRows = db.selectFrom("report_instances").selectAll();
// A literal, since SQLite uses a partial index for no bound value.
export const generatingRows = instanceRows.where("status", "=", sql.lit("generating" as const)).orderBy("id");

export const jobIn = (row: InstanceRow) => JSON.parse(row.job) as Job;
export const presentSpan = (span: Span) => ({ start: isoTime(span.start), end: isoTime(span.end - 1) });

export function requireInstance(reader: Reader, id: string): InstanceRow {
  const row = reader.get(instanceRows.where("id", "=", instanceIds.require(id)));
  if (!row) throw notFound(instanceIds.noun, id);
  return row;
}

/** Returns how many reports are waiting. */
export function requireRoom(reader: Reader): number {
  const waiting = reader.all(generatingRows.clearSelect().select("id").limit(MAX_WAITING)).length;
  if (waiting < MAX_WAITING) return waiting;
  throw new Failure("unavailable", `${MAX_WAITING} reports are waiting to be generated. Try again later.`);
}

export function enqueue(tx: Transaction, reportId: number, job: Job, recipients: readonly string[]): number {
  const now = Date.now();
  const id = tx.insert("report_instances", {
    report_id: reportId,
    status: "generating",
    created_at: now,
    generated_at: now,
    delivery_status: recipients.length > 0 ? "pending" : null,
    recipients: JSON.stringify(recipients),
    undelivered: JSON.stringify(recipients),
    job: JSON.stringify(job),
  });
  tx.run(db.updateTable("reports").set({ last_run: now }).where("id", "=", reportId));
  followNewest(tx, reportId);
  return id;
}

/** False if it has been deleted meanwhile. */
export function updateInstance(tx: Transaction, row: InstanceRow, values: Updateable<Tables["report_instances"]>) {
  const found = tx.run(db.updateTable("report_instances").set(values).where("id", "=", row.id)) > 0;
  if (found && values.status) followNewest(tx, row.report_id);
  return found;
}

/** A report with no schedule has the status of its newest instance. */
function followNewest(tx: Transaction, reportId: number): void {
  const newest = db.selectFrom("report_instances").select("status").where("report_id", "=", reportId);
  const status = newest.orderBy("id", "desc").limit(1);
  const onDemand = db.updateTable("reports").where("id", "=", reportId).where("schedule", "is", null);
  tx.run(onDemand.set({ status, updated_at: Date.now() }));
}

export function editionFor(row: InstanceRow, caller: Caller): "full" | "plain" {
  return (JSON.parse(row.needs) as Clearance[]).every((each) => caller.permissions.has(each)) ? "full" : "plain";
}

export function presentInstance(row: InstanceRow, caller: Caller, publicUrl: string, hasRelay: boolean): Instance {
  const id = instanceIds.format(row.id);
  const { span, format } = jobIn(row);
  const stranded = row.delivery_status === "pending" && !hasRelay;
  return {
    instance_id: id,
    report_id: reportIds.format(row.report_id),
    status: row.status,
    error: row.error,
    generated_at: isoTime(row.generated_at),
    period: presentSpan(span),
    format,
    size: row[`${editionFor(row, caller)}_size`],
    download_url: `${publicUrl}/api/v1/reports/instances/${id}/download`,
    delivery: {
      method: row.delivery_status ? "email" : "download",
      status: row.delivery_status,
      recipients: JSON.parse(row.recipients),
      undelivered: JSON.parse(row.undelivered),
      attempts: row.delivery_attempts,
      next_attempt_at: stranded ? null : isoTime(row.delivery_due),
      sent_at: isoTime(row.delivered_at),
      error: stranded ? NO_RELAY : row.delivery_error,
    },
  };
}
