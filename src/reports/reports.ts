// Reports as callers set them up. A report shows no more than whoever last set it up may see.
import { audit } from "../access/audit.ts";
import { SYSTEM_USER } from "../access/permissions.ts";
import { readUser } from "../access/users.ts";
import { type Filters, resolveFilters } from "../analytics/filter.ts";
import { DAY } from "../analytics/grains.ts";
import { checkTimezone, spanBetween, upToNow } from "../analytics/period.ts";
import { Failure, invalid, notFound } from "../config/failure.ts";
import type { Caller } from "../http/caller.ts";
import { isoTime } from "../http/shapes.ts";
import { parsePeriod, type Span } from "../http/time.ts";
import type { Reader } from "../store/connection.ts";
import { db } from "../store/sql.ts";
import type { Transaction } from "../store/writer.ts";
import { instanceIds, reportIds } from "./ids.ts";
import { enqueue, presentSpan, requireRoom } from "./instances.ts";
import type { Job } from "./job.ts";
import { checkSchedule, nextRun, periodEnded, periodUpTo, type Schedule } from "./schedule.ts";
import type { NewDelivery, NewReport, OnDemand, Recipient, Report, ReportChanges } from "./shapes.ts";
import type { ReportRow } from "./tables.ts";
import { asReportType, layoutOf, requireTemplate, templateFile } from "./templates.ts";
import { clearances, reportTypes, type SectionId } from "./vocabulary.ts";

const MAX_YEARS = 100;

export const reportRows = db.selectFrom("reports").selectAll();

export function requireReport(reader: Reader, id: string): ReportRow {
  const row = reader.get(reportRows.where("id", "=", reportIds.require(id)));
  if (!row) throw notFound(reportIds.noun, id);
  return row;
}

const scheduleOf = (row: ReportRow) => JSON.parse(row.schedule ?? "null") as Schedule | null;
const namedSections = (row: Pick<ReportRow, "sections">) => JSON.parse(row.sections ?? "null") as SectionId[] | null;
const spanOf = (row: ReportRow): Span => ({ start: row.period_start ?? 0, end: row.period_end ?? 0 });

export function presentReport(reader: Reader, row: ReportRow): Report {
  const { name, description, type, status, format, template_id } = row;
  return {
    id: reportIds.format(row.id),
    name,
    description,
    type,
    status,
    schedule: scheduleOf(row),
    period: row.schedule ? null : presentSpan(spanOf(row)),
    format,
    template_id,
    sections: namedSections(row) ?? requireTemplate(reader, template_id).sections,
    filters: JSON.parse(row.filters),
    recipients: JSON.parse(row.recipients),
    last_run: isoTime(row.last_run),
    next_run: isoTime(row.next_run),
    created_at: isoTime(row.created_at),
    updated_at: isoTime(row.updated_at),
  };
}

function addressesOf(recipients: readonly Recipient[] = []): string[] {
  const addresses = recipients.map((each) => (typeof each === "string" ? each : each.email));
  return [...new Map(addresses.map((address) => [address.toLowerCase(), address])).values()];
}

const permissionsOf = (caller: Caller) => JSON.stringify(clearances.filter((each) => caller.permissions.has(each)));
const sectionsColumn = (named: readonly SectionId[] = []) =>
  named.length > 0 ? JSON.stringify([...new Set(named)]) : null;
const filterColumns = (reader: Reader, filters: Filters = {}) => ({
  filters: JSON.stringify(filters),
  filter: JSON.stringify(resolveFilters(reader, filters)),
});

/** The columns that say what is in a report. */
function contentOf(reader: Reader, caller: Caller, given: Omit<OnDemand, "period" | "timezone" | "delivery">) {
  if (!given.type && given.template_id === undefined) {
    throw invalid("type", undefined, `is required, and must be one of: ${reportTypes.join(", ")}.`);
  }
  const type = given.type ?? asReportType(given.template_id) ?? "custom";
  const template = requireTemplate(reader, given.template_id ?? type);
  return {
    name: given.name ?? template.name,
    description: given.description ?? "",
    type,
    format: given.format ?? template.formatting.format,
    template_id: template.id,
    sections: sectionsColumn(given.sections),
    ...filterColumns(reader, given.filters),
    permissions: permissionsOf(caller),
  };
}

type Content = ReturnType<typeof contentOf> & { readonly timezone: string };

export function jobOf(reader: Reader, content: Content, span: Span): Job {
  const { name, description, type, format, timezone } = content;
  const template = requireTemplate(reader, content.template_id);
  return {
    title: name,
    description,
    type,
    format,
    theme: template.formatting.theme,
    span,
    timezone,
    filter: JSON.parse(content.filter),
    sections: layoutOf(type, template, namedSections(content)),
    permissions: JSON.parse(content.permissions),
  };
}

function scheduleColumns(given: NewReport["schedule"], active: boolean) {
  const schedule = checkSchedule(given);
  const next_run = active ? nextRun(schedule, Date.now()) : null;
  return { schedule: JSON.stringify(schedule), timezone: schedule.timezone, next_run };
}

function insertReport(
  tx: Transaction,
  values: Content & Pick<ReportRow, "status" | "recipients"> & Partial<ReportRow>,
) {
  const now = Date.now();
  return requireReport(tx, reportIds.format(tx.insert("reports", { ...values, created_at: now, updated_at: now })));
}

export function createReport(tx: Transaction, caller: Caller, given: NewReport): Report {
  const row = insertReport(tx, {
    ...contentOf(tx, caller, given),
    ...scheduleColumns(given.schedule, true),
    status: "active",
    recipients: JSON.stringify(addressesOf(given.recipients)),
  });
  const report = presentReport(tx, row);
  audit(tx, caller, "report.created", report.id, { name: report.name, recipients: report.recipients });
  return report;
}

function requireScheduled(reader: Reader, id: string) {
  const row = requireReport(reader, id);
  const schedule = scheduleOf(row);
  if (!schedule) throw new Failure("conflict", `${id} was made on demand. Only a scheduled report can be changed.`);
  return { row, schedule };
}

function change(tx: Transaction, row: ReportRow, changes: Partial<ReportRow>): Report {
  const values = { ...changes, updated_at: Math.max(Date.now(), row.updated_at + 1) };
  tx.run(db.updateTable("reports").set(values).where("id", "=", row.id));
  return presentReport(tx, { ...row, ...values });
}

export function updateReport(tx: Transaction, caller: Caller, id: string, changes: ReportChanges): Report {
  const { row } = requireScheduled(tx, id);
  const { schedule, sections, filters, recipients, ...plain } = changes;
  if (plain.template_id !== undefined) requireTemplate(tx, plain.template_id);
  const report = change(tx, row, {
    ...plain,
    ...(schedule && scheduleColumns(schedule, row.status === "active")),
    ...(sections && { sections: sectionsColumn(sections) }),
    ...(filters && filterColumns(tx, filters)),
    ...(recipients && { recipients: JSON.stringify(addressesOf(recipients)) }),
    permissions: permissionsOf(caller),
  });
  audit(tx, caller, "report.updated", id, { fields: Object.keys(changes), recipients: report.recipients });
  return report;
}

/** Runs that fall while a report is paused are not made up. */
export function setStatus(tx: Transaction, caller: Caller, id: string, status: "active" | "paused"): Report {
  const { row, schedule } = requireScheduled(tx, id);
  if (row.status === status) return presentReport(tx, row);
  audit(tx, caller, status === "active" ? "report.resumed" : "report.paused", id);
  return change(tx, row, { status, next_run: status === "active" ? nextRun(schedule, Date.now()) : null });
}

/** Its files are left for `sweepFiles`. */
export function deleteReport(tx: Transaction, caller: Caller, id: string): void {
  const row = requireReport(tx, id);
  tx.run(db.deleteFrom("reports").where("id", "=", row.id));
  audit(tx, caller, "report.deleted", id, { name: row.name });
}

/** Checks a request for one report, and stores nothing. */
export function planOnDemand(reader: Reader, caller: Caller, given: OnDemand) {
  const timezone = checkTimezone(given.timezone ?? "UTC", "timezone", "validation_error");
  const content = { ...contentOf(reader, caller, given), timezone };
  const bound = (name: "start" | "end") => ({ field: `period.${name}`, text: given.period?.[name] });
  const span = given.period
    ? spanBetween(bound("start"), bound("end"), timezone, "validation_error")
    : upToNow(parsePeriod(templateFile(content.type).period) ?? DAY);
  if (span.end - span.start > MAX_YEARS * 366 * DAY) {
    throw invalid("period.start", given.period?.start, `must be within ${MAX_YEARS} years of period.end.`);
  }
  return { content, span };
}

/** Nobody, for a download. `usual` are those of the report, who are mailed by default if the caller may mail. */
function recipientsFor(reader: Reader, caller: Caller, delivery: NewDelivery = {}, usual: string[] = []): string[] {
  const mayMail = caller.permissions.has("reports:write");
  const named = addressesOf(delivery.recipients);
  if (delivery.method !== "email") {
    if (named.length > 0) throw invalid("delivery.method", delivery.method, "must be email when there are recipients.");
    return mayMail && !delivery.method ? usual : [];
  }
  if (!mayMail) {
    throw new Failure("forbidden", "Mailing a report needs the permission reports:write.", {
      required: "reports:write",
    });
  }
  if (named.length > 0 || usual.length > 0) return named.length > 0 ? named : usual;
  if (caller.userId !== null && caller.userId !== SYSTEM_USER) return [readUser(reader, caller.userId).email];
  throw invalid("delivery.recipients", undefined, "is required, since this key belongs to no user with an address.");
}

function start(tx: Transaction, caller: Caller, row: ReportRow, span: Span, recipients: readonly string[]) {
  const waiting = requireRoom(tx);
  const job = jobOf(tx, { ...row, permissions: permissionsOf(caller) }, span);
  const instance_id = instanceIds.format(enqueue(tx, row.id, job, recipients));
  const report_id = reportIds.format(row.id);
  audit(tx, caller, "report.generated", report_id, { instance_id, recipients });
  return { report_id, instance_id, recipients, waiting };
}
export type Start = ReturnType<typeof start>;

export function generateOnDemand(tx: Transaction, caller: Caller, given: OnDemand): Start {
  const recipients = recipientsFor(tx, caller, given.delivery);
  const { content, span } = planOnDemand(tx, caller, given);
  const period = { period_start: span.start, period_end: span.end };
  const row = insertReport(tx, { ...content, ...period, status: "generating", recipients: JSON.stringify(recipients) });
  return start(tx, caller, row, span, recipients);
}

export function runNow(tx: Transaction, caller: Caller, id: string, delivery?: NewDelivery): Start {
  const row = requireReport(tx, id);
  const schedule = scheduleOf(row);
  const span = schedule ? periodUpTo(schedule, Date.now()) : spanOf(row);
  return start(tx, caller, row, span, recipientsFor(tx, caller, delivery, JSON.parse(row.recipients)));
}

export const dueReports = (now: number) => reportRows.where("next_run", "<=", now).orderBy("next_run");

/** Queues the run of one report that is due, and says whether there was one. Of several missed runs, the last is made up. */
export function startDueReport(tx: Transaction, now: number): boolean {
  const row = tx.get(dueReports(now));
  const schedule = row && scheduleOf(row);
  if (!row || !schedule) return false;
  enqueue(tx, row.id, jobOf(tx, row, periodEnded(schedule, now)), JSON.parse(row.recipients));
  tx.run(
    db
      .updateTable("reports")
      .set({ next_run: nextRun(schedule, now) })
      .where("id", "=", row.id),
  );
  return true;
}
