// A sheet a section. Its tables stand side by side, so that one frozen row holds all their headers.
import { PassThrough } from "node:stream";
import { buffer } from "node:stream/consumers";
import type { Style, Worksheet } from "exceljs";
import { MINUTE } from "../../analytics/grains.ts";
import { type Cell, startWorkbook, styleHeader, xlsxCell } from "../../analytics/spreadsheet.ts";
import { defang } from "../../message/defang.ts";
import {
  type Column,
  column,
  isNumeric,
  type Kind,
  proseOf,
  type Report,
  type Table,
  table,
  tablesOf,
  type Value,
} from "../content/model.ts";
import { localTime, moment, period } from "../content/wording.ts";
import { themeNamed } from "../themes.ts";

const numberFormats: Partial<Record<Kind, string>> = {
  count: "#,##0",
  bytes: "#,##0",
  percent: "0.0%",
  change: "+0.0%;-0.0%;0.0%",
  time: "yyyy-mm-dd hh:mm",
};

const MAX_WIDTH = 70;

function cellOf(value: Value | undefined, kind: Kind, zone: string): Cell {
  if (typeof value !== "number") return xlsxCell(kind === "link" && value ? defang(value) : (value ?? null));
  // A spreadsheet's dates have no zone, so it gets the local clock's reading.
  if (kind === "time") return xlsxCell(new Date(value + localTime(value, zone).offset * MINUTE));
  return kind === "percent" || kind === "change" ? value / 100 : value;
}

const lengthOf = (value: Value | undefined) =>
  String(typeof value === "number" ? Math.round(value) : (value ?? "")).length;

function widthOf({ rows }: Table, { id, label, kind }: Column): number {
  const longest = kind === "time" ? 16 : rows.reduce((most, row) => Math.max(most, lengthOf(row[id])), 0);
  return Math.min(MAX_WIDTH, Math.max(label.length + 5, longest + 6));
}

/** The indent on the right leaves room for a filter's button. */
const alignmentOf = (kind: Kind) =>
  isNumeric(kind) ? ({ horizontal: "right", indent: 2 } as const) : ({ horizontal: "left", indent: 1 } as const);

/** Not every program fits a row to its wrapped text. */
function heightOf(cells: readonly Cell[]): number {
  const longest = Math.max(1, ...cells.map((cell) => (typeof cell === "string" ? cell.length : 0)));
  return 15 * (longest <= MAX_WIDTH ? 1 : Math.min(8, Math.ceil(longest / (0.85 * MAX_WIDTH))));
}

function styleOf(value: Cell, kind: Kind): Partial<Style> {
  const numFmt = kind === "count" && !Number.isInteger(value) ? "#,##0.00" : numberFormats[kind];
  const wrapText = typeof value === "string" && value.length > MAX_WIDTH;
  return {
    ...(numFmt && value !== null && { numFmt }),
    alignment: { ...alignmentOf(kind), vertical: "top", wrapText },
  };
}

function fillSheet(sheet: Worksheet, tables: readonly Table[], report: Report): void {
  const { band, accent, onBand } = themeNamed(report.theme);
  // Null is the gap after a table.
  const slots = tables.flatMap((table) => [...table.columns.map((column) => ({ table, column })), null]);
  const kindAt = (place: number) => slots[place - 1]?.column.kind ?? "text";
  sheet.columns = slots.map((slot) => ({ width: slot ? widthOf(slot.table, slot.column) : 3 }));
  const titles = sheet.addRow(
    slots.map((slot) => (slot && slot.column === slot.table.columns[0] ? slot.table.title : null)),
  );
  titles.font = { name: "Calibri", size: 13, bold: true, color: { argb: `FF${accent.slice(1)}` } };
  titles.height = 24;
  const header = sheet.addRow(slots.map((slot) => slot?.column.label ?? null));
  styleHeader(header, onBand === "#ffffff" ? band : accent);
  header.eachCell((cell, place) => {
    cell.alignment = { ...cell.alignment, ...alignmentOf(kindAt(place)) };
  });
  for (let at = 0; tables.some((each) => at < each.rows.length); at++) {
    const cells = slots.map(
      (slot) => slot && cellOf(slot.table.rows[at]?.[slot.column.id], slot.column.kind, report.timezone),
    );
    const row = sheet.addRow(cells);
    row.eachCell((cell, place) => {
      cell.style = styleOf(cells[place - 1] ?? null, kindAt(place));
    });
    row.height = heightOf(cells);
    row.commit();
  }
  const [first] = tables;
  if (first)
    sheet.autoFilter = {
      from: { row: 2, column: 1 },
      to: { row: 2 + first.rows.length, column: first.columns.length },
    };
  sheet.commit();
}

function aboutOf(report: Report): Table[] {
  const facts = [
    ["Title", report.title],
    ["Description", report.description],
    ["Organisation", report.organisation],
    ["Period", period(report.span, report.timezone)],
    ["Only", report.scope],
    ["Generated", moment(report.generatedAt, report.timezone)],
    ...report.sections.flatMap((section) => proseOf(section).map((text) => [section.title, text])),
    ...report.notes.map((note) => ["Note", note]),
  ];
  const rows = facts.flatMap(([item = null, value]) => (value ? { item, value } : []));
  return table({
    id: "about",
    title: "About this report",
    columns: [column("item", "Item", "text"), column("value", "Value", "text")],
    rows,
  });
}

export async function renderXlsx(report: Report): Promise<Buffer> {
  const output = new PassThrough();
  const bytes = buffer(output);
  const workbook = startWorkbook(output);
  const addSheet = (name: string, tables: readonly Table[]) => {
    const pageSetup = { orientation: "landscape", fitToPage: true, fitToHeight: 0 } as const;
    fillSheet(workbook.addWorksheet(name, { views: [{ state: "frozen", ySplit: 2 }], pageSetup }), tables, report);
  };
  const nothing = table({
    id: "nothing",
    title: "No data",
    columns: [column("text", "Note", "text")],
    rows: [{ text: "Nothing to report for this period." }],
  });
  for (const section of report.sections) {
    const tables = tablesOf(section);
    addSheet(section.title, tables.length > 0 ? tables : nothing);
  }
  addSheet("About", aboutOf(report));
  await workbook.commit();
  return bytes;
}
