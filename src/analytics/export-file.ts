// Writes the export. Each batch is a query of its own, so a slow client holds no snapshot, and only one batch is in memory.
import { Readable, type Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { type RawBuilder, type SqlBool, sql } from "kysely";
import { presentSummary, type SummaryRow, summaryRows } from "../emails/summary.ts";
import type { Span } from "../http/time.ts";
import type { Reader } from "../store/connection.ts";
import { prepared } from "../store/sql.ts";
import type { ExportFormat } from "./export-formats.ts";
import { type Filter, passing } from "./filter.ts";
import { type Cell, csvLines, sheetDrained, startWorkbook, styleHeader, xlsxCell } from "./spreadsheet.ts";

export interface ExportJob {
  readonly span: Span;
  readonly filter: Filter;
  readonly format: ExportFormat;
}

type Summary = ReturnType<typeof presentSummary>;
type Batches = Iterable<readonly Summary[]>;

const BATCH = 100;
/** Excel's 1,048,576, less the header. */
const SHEET_ROWS = 1_048_575;

function* batchesOf(reader: Reader, { span, filter }: ExportJob): Batches {
  type Last = Pick<SummaryRow, "received_at" | "id">;
  const next = (after: (last: Record<keyof Last, RawBuilder<number>>) => RawBuilder<SqlBool>) =>
    prepared<Last>()(($) =>
      summaryRows.where(after($)).where(passing(filter)).orderBy("received_at").orderBy("emails.id").limit(BATCH),
    );
  // The rest of one millisecond is asked for apart: SQLite would scan it from its start for each batch.
  const sameTime = next(($) => sql`received_at = ${$.received_at} and emails.id > ${$.id}`);
  const later = next(($) => sql`received_at > ${$.received_at} and received_at < ${span.end}`);
  for (let last: Last = { received_at: span.start, id: 0 }; ; ) {
    const rows = reader.all(sameTime(last));
    if (rows.length < BATCH) rows.push(...reader.all(later(last)));
    const newest = rows.at(-1);
    if (!newest) return;
    yield rows.map(presentSummary);
    last = newest;
  }
}

/** With their widths in a sheet. */
const columns = {
  id: 16,
  received_at: 20,
  honeypot_id: 16,
  recipients: 30,
  from: 34,
  from_name: 22,
  subject: 56,
  threat_type: 14,
  severity: 12,
  threat_score: 15,
  spam_score: 14,
  phishing_score: 17,
  malware_score: 17,
  label: 10,
  analysis: 12,
  campaign_id: 17,
  source_ip: 18,
  source_port: 14,
  country: 11,
  asn: 9,
  helo: 26,
  envelope_from: 30,
  tls: 8,
  tls_version: 14,
  spf: 10,
  dkim: 10,
  dmarc: 10,
  to: 30,
  cc: 20,
  reply_to: 24,
  message_id: 34,
  sent_at: 20,
  size: 10,
  attachment_count: 19,
  imported: 12,
  created_at: 20,
  updated_at: 20,
} satisfies Record<Exclude<keyof Summary, "authentication"> | keyof Summary["authentication"], number>;
const names = Object.keys(columns) as (keyof typeof columns)[];

const isTime = (name: string) => name.endsWith("_at");

function cellsOf(email: Summary): Cell[] {
  return names.map((name) => {
    const value = name === "spf" || name === "dkim" || name === "dmarc" ? email.authentication[name] : email[name];
    return Array.isArray(value) ? value.join(", ") : value;
  });
}

function* csvOf(batches: Batches) {
  yield csvLines([names]);
  for (const batch of batches) yield csvLines(batch.map(cellsOf));
}

function* jsonOf(batches: Batches) {
  let separator = "\n";
  yield "[";
  for (const batch of batches) {
    yield separator + batch.map((email) => JSON.stringify(email)).join(",\n");
    separator = ",\n";
  }
  yield "\n]\n";
}

// ExcelJS knows a style by its identity, and would work out a new one for every cell.
const plainStyle = {};
const timeStyle = { numFmt: "yyyy-mm-dd hh:mm:ss" };

async function writeXlsx(batches: Batches, output: Writable, sheetRows: number): Promise<void> {
  const workbook = startWorkbook(output);
  const times = names.map(isTime);
  let sheets = 0;
  function addSheet() {
    const title = ++sheets === 1 ? "Emails" : `Emails ${sheets}`;
    const added = workbook.addWorksheet(title, { views: [{ state: "frozen", ySplit: 1 }] });
    added.columns = names.map((name) => ({ header: name, width: columns[name] }));
    styleHeader(added.getRow(1));
    return added;
  }
  let sheet = addSheet();
  let rows = 0;
  function closeSheet(): void {
    sheet.autoFilter = { from: { row: 1, column: 1 }, to: { row: rows + 1, column: names.length } };
    sheet.commit();
    rows = 0;
  }
  for (const batch of batches) {
    for (const email of batch) {
      if (rows === sheetRows) {
        closeSheet();
        sheet = addSheet();
      }
      const cells = cellsOf(email).map((cell, at) => xlsxCell(times[at] && cell ? new Date(String(cell)) : cell));
      const row = sheet.addRow(cells);
      row.eachCell((cell, place) => {
        cell.style = times[place - 1] ? timeStyle : plainStyle;
      });
      row.commit();
      rows++;
    }
    await sheetDrained(sheet);
  }
  closeSheet();
  await workbook.commit();
}

/** Ends `output`. */
export function writeExport(reader: Reader, job: ExportJob, output: Writable, sheetRows = SHEET_ROWS): Promise<void> {
  const batches = batchesOf(reader, job);
  if (job.format === "xlsx") return writeXlsx(batches, output, sheetRows);
  return pipeline(Readable.from(job.format === "csv" ? csvOf(batches) : jsonOf(batches), { highWaterMark: 1 }), output);
}
