// Reads a list as people save it from a spreadsheet or type it: with any of the usual separators, a title above the
// header, empty rows, and headings in any letter case.
import { parse } from "csv-parse/sync";
import { Failure, messageOf } from "../config/failure.ts";

export interface SheetRow<Column extends string> {
  readonly line: number;
  /** Empty cells are left out. */
  readonly cells: Partial<Record<Column, string>>;
}

export interface Sheet<Column extends string> {
  readonly rows: readonly SheetRow<Column>[];
  /** What was passed over. */
  readonly notes: readonly string[];
}

export interface Layout<Column extends string> {
  /** The headings that each column may have, in lower case and with letters only. */
  readonly headings: Readonly<Record<Column, readonly string[]>>;
  /** The header must name this column. A list with no header holds nothing else. */
  readonly key: NoInfer<Column>;
  /** Tells a value of the key column from a title, in a list with no header. */
  looksLikeKey(text: string): boolean;
  /** Reads a line of several cells in a list with no header. */
  unheaded?(cells: readonly string[]): SheetRow<Column>["cells"];
}

interface Line {
  readonly line: number;
  readonly cells: readonly string[];
}

const SEPARATORS = [",", ";", "\t", "|"];
const MAX_BYTES = 20 * 2 ** 20;

export const problemAt = (line: number, problem: string) =>
  new Failure("validation_error", `Line ${line}: ${problem}`, { line });

export async function readSheet<Column extends string>(bytes: Buffer, layout: Layout<Column>): Promise<Sheet<Column>> {
  if (bytes.length > MAX_BYTES) throw new Failure("payload_too_large", "The list is larger than 20 MB. Split it.");
  const columnsOf = ({ cells }: Line) =>
    cells.map((cell) => {
      const heading = layout.looksLikeKey(cell) ? "" : cell.toLowerCase().replace(/[^\p{L}]/gu, "");
      return (Object.keys(layout.headings) as Column[]).find((column) => layout.headings[column].includes(heading));
    });
  const named = (line: Line) => (columnsOf(line).includes(layout.key) ? columnsOf(line).filter(Boolean).length : 0);

  // The right separator is the one under which a line above the data names the most columns.
  const readings = (await readingsOf(bytes)).map(({ lines, error }) => {
    const firstData = lines.findIndex((line) => line.cells.some(layout.looksLikeKey));
    const [header] = lines
      .slice(0, firstData < 0 ? 50 : firstData)
      .reverse()
      .filter(named)
      .sort((a, b) => named(b) - named(a));
    const widest = lines.reduce((most, line) => Math.max(most, line.cells.length), 0);
    return {
      lines,
      error,
      header,
      rank: header ? named(header) * 1000 + header.cells.length : widest / 1000,
    };
  });
  const { lines, header, error } = readings.reduce((best, each) => (each.rank > best.rank ? each : best));
  if (error) throw new Failure("validation_error", `The list is not valid CSV. ${error}.`);

  const garbled = lines.find((line) => line.cells.some((cell) => /[\ufffd\0]/.test(cell)));
  if (garbled) throw problemAt(garbled.line, "the file is not UTF-8 text. Save it as CSV UTF-8.");
  if (!header) return bareList(lines, layout);

  const columns = columnsOf(header);
  const twice = columns.find((column, at) => column && columns.indexOf(column) !== at);
  if (twice) throw problemAt(header.line, `two columns both stand for ${twice}. Remove or rename one.`);
  const ignored = header.cells.filter((cell, at) => cell && !columns[at]);
  const rows = lines
    .filter(({ line, cells }) => line > header.line && cells.join() !== header.cells.join())
    .map(({ line, cells }) => {
      if (cells.slice(columns.length).some(Boolean)) {
        throw problemAt(line, "it has more cells than the header. Put quotes around a value that holds the separator.");
      }
      const filled = columns.flatMap((column, at) => (column && cells[at] ? [[column, cells[at]]] : []));
      return { line, cells: Object.fromEntries(filled) as SheetRow<Column>["cells"] };
    })
    .filter((row) => Object.keys(row.cells).length > 0);
  return { rows, notes: ignored.length > 0 ? [`Ignored columns: ${ignored.join(", ")}.`] : [] };
}

function bareList<Column extends string>(lines: readonly Line[], layout: Layout<Column>): Sheet<Column> {
  // A lone dotted word is a mistyped value rather than a title.
  const start = lines.findIndex((line) =>
    line.cells.some((cell) => layout.looksLikeKey(cell) || /^\S+\.\S+$/.test(cell)),
  );
  const titles = start < 0 ? lines : lines.slice(0, start);
  const rows = lines.slice(titles.length).flatMap(({ line, cells }) => {
    const filled = cells.filter(Boolean);
    if (filled.length > 1 && layout.unheaded) return [{ line, cells: layout.unheaded(filled) }];
    if (filled.length > 1 && !filled.every(layout.looksLikeKey)) {
      throw problemAt(line, `it has several columns, but no header above it names one ${layout.key}. Add a header.`);
    }
    return filled.map((cell) => ({ line, cells: { [layout.key]: cell } as SheetRow<Column>["cells"] }));
  });
  return {
    rows,
    notes: titles.slice(0, 10).map(({ line, cells }) => `Line ${line} was taken as a title: ${cells.join(" ").trim()}`),
  };
}

/** The file's lines that hold something, once for each way to split it. */
async function readingsOf(bytes: Buffer): Promise<{ lines: Line[]; error?: string }[]> {
  const tidy = (lines: readonly Line[]) =>
    lines
      .map(({ line, cells }) => ({ line, cells: cells.map((cell) => cell.replace(/[\u200b\ufeff]/g, "").trim()) }))
      .filter(
        ({ cells }) =>
          cells.some(Boolean) && !/^#(\s|$)/.test(cells.length > 1 && cells[0] === "#" ? "" : (cells[0] ?? "")),
      );
  if (bytes.subarray(0, 4).toString("latin1") === "PK\x03\x04") return [{ lines: tidy(await workbookLines(bytes)) }];

  return SEPARATORS.map((delimiter) => {
    const lines: Line[] = [];
    try {
      parse(bytes, {
        delimiter,
        bom: true,
        record_delimiter: ["\r\n", "\n", "\r"],
        relax_column_count: true,
        relax_quotes: true,
        ltrim: delimiter !== "\t",
        on_record: (cells: string[], { lines: line }) => void lines.push({ line, cells }),
      });
      return { lines: tidy(lines) };
    } catch (error) {
      return { lines: tidy(lines), error: messageOf(error) };
    }
  });
}

async function workbookLines(bytes: Buffer): Promise<Line[]> {
  const { default: excel } = await import("exceljs");
  const workbook = await new excel.Workbook().xlsx.load(new Uint8Array(bytes).buffer).catch(() => undefined);
  const [sheet, ...others] = workbook?.worksheets.filter((each) => each.actualRowCount > 0) ?? [];
  if (!sheet || others.length > 0) {
    throw new Failure(
      "validation_error",
      "The file is not an XLSX workbook with one filled sheet. Save the list as CSV.",
    );
  }
  const lines: Line[] = [];
  sheet.eachRow((row, line) => {
    lines.push({ line, cells: Array.from({ length: row.cellCount }, (_, at) => row.getCell(at + 1).text) });
  });
  return lines;
}
