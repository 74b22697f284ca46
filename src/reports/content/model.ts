// A report, before it has a format. All that it shows is text, figures and tables; a chart is a way to show a table, so
// the data formats hold every number that the PDF draws.
import type { Tally } from "../../analytics/tally.ts";
import type { Job } from "../job.ts";
import type { ExtraId, SectionId } from "../vocabulary.ts";

/** `mail` is a sender's text, and `link` an indicator: both are defanged where they could be clicked. Times are milliseconds. */
export type Kind = "text" | "mail" | "link" | "tag" | "count" | "percent" | "change" | "bytes" | "time";
export const isNumeric = (kind: Kind) => ["count", "percent", "change", "bytes"].includes(kind);

export type Value = string | number | null;
export type Row = Readonly<Record<string, Value>>;

export interface Column {
  readonly id: string;
  readonly label: string;
  readonly kind: Kind;
  /** On a page: its share of the free width, or 0 to leave it out. */
  readonly weight?: number;
  /** On a page: it is set in small type under this other column. */
  readonly under?: string;
  /** On a page: a bar shows its size, against the largest in the column or against this number. */
  readonly bar?: true | number;
  /** On a page: the most lines that it may take. */
  readonly lines?: number;
}

export interface Series {
  readonly id: string;
  readonly label: string;
}

export type View =
  /** Stacked columns, one a row, in place of the table. */
  | { readonly kind: "columns"; readonly labels: readonly string[]; readonly series: readonly Series[] }
  /** A ring beside the table, from its first two columns. */
  | { readonly kind: "ring"; readonly caption: string }
  /** Rows of `priority`, `title` and `detail`. */
  | { readonly kind: "advice" };

export interface Table {
  readonly kind: "table";
  readonly id: string;
  readonly title: string;
  readonly columns: readonly Column[];
  readonly rows: readonly Row[];
  readonly view?: View;
  /** How many rows a page shows. By default, all. */
  readonly shown?: number;
}

export interface Figure {
  readonly id: string;
  readonly label: string;
  readonly kind: "count" | "percent" | "bytes";
  readonly value: number;
  /** Percent change on the previous period; null where that had none. */
  readonly change?: number | null;
}

export type Block =
  | Table
  | { readonly kind: "figures"; readonly figures: readonly Figure[] }
  /** It may quote mail only in defanged form. A note is a caveat, in smaller type. */
  | { readonly kind: "text" | "note"; readonly text: string };

export interface Section {
  readonly id: SectionId | ExtraId;
  readonly title: string;
  /** None when there is nothing to show. */
  readonly blocks: readonly Block[];
}

export interface Report extends Pick<Job, "title" | "description" | "type" | "theme" | "span" | "timezone"> {
  readonly organisation: string | null;
  readonly generatedAt: number;
  /** The filters in words. Empty when there are none. */
  readonly scope: string;
  readonly totals: { readonly now: Tally; readonly before: Tally };
  readonly sections: readonly Section[];
  /** What the reader should know of the report as a whole. */
  readonly notes: readonly string[];
}

export function column(
  id: string,
  label: string,
  kind: Kind,
  more: Omit<Column, "id" | "label" | "kind"> = {},
): Column {
  return { id, label, kind, ...more };
}

/** Shares and changes stay exact until a format rounds them: 86.446 rounded twice would be 86.5. */
export const shareOf = (part: number, whole: number) => (whole === 0 ? 0 : (100 * part) / whole);
export const changeOn = (now: number, before: number) => (before === 0 ? null : shareOf(now - before, before));

/** Nothing, when there are no rows. */
export function table(definition: Omit<Table, "kind">): Table[] {
  return definition.rows.length > 0 ? [{ kind: "table", ...definition }] : [];
}

export const text = (...sentences: (string | false | undefined)[]): Block => ({
  kind: "text",
  text: sentences.filter(Boolean).join(" "),
});

export const note = (text: string): Block => ({ kind: "note", text });
export const figures = (...figures: Figure[]): Block => ({ kind: "figures", figures });

export const proseOf = ({ blocks }: Section) => blocks.flatMap((block) => ("text" in block ? block.text : []));

/** A section's tables, and last its figures as one more. */
export function tablesOf({ blocks }: Section): Table[] {
  const all = blocks.flatMap((block) => (block.kind === "figures" ? block.figures : []));
  const units = { count: null, percent: "percent", bytes: "bytes" };
  return [
    ...blocks.filter((block) => block.kind === "table"),
    ...table({
      id: "figures",
      title: "Key figures",
      columns: [
        column("figure", "Figure", "text"),
        column("value", "Value", "count"),
        column("unit", "Unit", "text"),
        column("change", "Change", "change"),
        column("id", "Id", "text"),
      ],
      rows: all.map(({ id, label, kind, value, change = null }) => ({
        id,
        figure: label,
        value,
        unit: units[kind],
        change,
      })),
    }),
  ];
}
