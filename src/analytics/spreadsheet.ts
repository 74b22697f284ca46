// CSV and XLSX in which a sender's text stays text. Only worker threads load this.

import { createRequire } from "node:module";
import type { Writable } from "node:stream";
import { stringify } from "csv-stringify/sync";
import type { default as excel, Row, Worksheet } from "exceljs";

export type Cell = string | number | boolean | Date | null;

/** Text that a spreadsheet would run as a formula gets an apostrophe in front. */
export function csvLines(rows: readonly (readonly Cell[])[]): string {
  const plain = rows.map((row) => row.map(csvField));
  return stringify(plain, { record_delimiter: "windows", quoted_match: /[\r\n]/ });
}

// The library's own escape_formulas would also turn negative numbers into text.
function csvField(cell: Cell): string {
  if (cell instanceof Date) return cell.toISOString();
  if (typeof cell !== "string") return String(cell ?? "");
  return /^(?:[\t\r]|\s*[=+\-@＝＋－＠])/.test(cell) ? `'${cell}` : cell;
}

export function startWorkbook(stream: Writable) {
  // The package's index also loads its readers, which double the time and the memory that it takes.
  const Writer = createRequire(import.meta.url)(
    "exceljs/lib/stream/xlsx/workbook-writer.js",
  ) as typeof excel.stream.xlsx.WorkbookWriter;
  const workbook = new Writer({ stream, useStyles: true, useSharedStrings: false });
  workbook.creator = "Sundew";
  workbook.lastModifiedBy = "Sundew";
  return workbook;
}

const MAX_CELL = 32_767;

/** XML forbids U+FFFE and U+FFFF, Excel refuses longer cells, and it reads `_x0041_` as a character (ECMA-376 §22.9.2.19). */
export function xlsxCell(cell: Cell): Cell {
  if (cell instanceof Date && cell.getUTCFullYear() < 1900) return cell.toISOString();
  if (typeof cell !== "string") return cell;
  const text = cell.replace(/[\ufffe\uffff]/g, "\ufffd").replace(/_(?=x[0-9a-f]{4}_)/gi, "_x005F_");
  return text.slice(0, MAX_CELL).toWellFormed() || null;
}

export function styleHeader(row: Row, colour = "#12352b"): void {
  row.height = 20;
  row.eachCell((cell) => {
    cell.style = {
      font: { name: "Calibri", size: 11, bold: true, color: { argb: "FFFFFFFF" } },
      fill: { type: "pattern", pattern: "solid", fgColor: { argb: `FF${colour.slice(1)}` } },
      alignment: { vertical: "middle" },
    };
  });
}

/** ExcelJS ignores backpressure, so this waits until the stream that it writes a sheet into has caught up. */
export function sheetDrained(sheet: Worksheet): Promise<void> {
  const [zip] = (sheet as unknown as { stream: { pipes: Writable[] } }).stream.pipes;
  return new Promise((resolve) => zip?.write(Buffer.alloc(0), () => resolve()));
}
