// JSON and CSV, which are for programs: their values are exact, and nothing in them is defanged.
import { comparisonOf, metricsOf, rounded } from "../../analytics/metrics.ts";
import { type Cell, csvLines } from "../../analytics/spreadsheet.ts";
import { isoTime } from "../../http/shapes.ts";
import { proseOf, type Report, type Table, tablesOf, type Value } from "../content/model.ts";

function recordsOf({ columns, rows }: Table): Record<string, Value>[] {
  return rows.map((row) =>
    Object.fromEntries(
      columns.map(({ id, kind }) => {
        const value = row[id] ?? null;
        if (typeof value !== "number") return [id, value];
        return [id, kind === "time" ? isoTime(value) : rounded(value)];
      }),
    ),
  );
}

function headOf(report: Report) {
  const { title, description, type, organisation, scope } = report;
  return { title, description, type, organisation, generated_at: isoTime(report.generatedAt), scope };
}

const periodOf = ({ span, timezone }: Report) => ({ start: isoTime(span.start), end: isoTime(span.end - 1), timezone });

export function renderJson(report: Report): string {
  const { now, before } = report.totals;
  const sections = report.sections.map((section) => ({
    id: section.id,
    title: section.title,
    text: proseOf(section),
    tables: Object.fromEntries(tablesOf(section).map((table) => [table.id, recordsOf(table)])),
  }));
  const figures = { metrics: metricsOf(now), comparison: comparisonOf(now, before) };
  return `${JSON.stringify({ ...headOf(report), period: periodOf(report), ...figures, sections, notes: report.notes }, null, 2)}\n`;
}

/** One value a line, so that tables of any shape fit in one that any program can read. */
export function renderCsv(report: Report): string {
  const lines = (section: string, table: string, records: readonly Record<string, Value>[]): Cell[][] =>
    records.flatMap((record, index) => Object.entries(record).map((field) => [section, table, index + 1, ...field]));
  const prose = (texts: readonly string[]) => texts.map((text) => ({ text }));
  return csvLines([
    ["section", "table", "row", "field", "value"],
    ...lines("report", "about", [headOf(report)]),
    ...lines("report", "period", [periodOf(report)]),
    ...lines("report", "metrics", [metricsOf(report.totals.now)]),
    ...lines("report", "notes", prose(report.notes)),
    ...report.sections.flatMap((section) => [
      ...lines(section.id, "text", prose(proseOf(section))),
      ...tablesOf(section).flatMap((table) => lines(section.id, table.id, recordsOf(table))),
    ]),
  ]);
}
