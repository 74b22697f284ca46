import { type Column, isNumeric, type Kind, type Row, type Table } from "../../content/model.ts";
import { number, shown } from "../../content/wording.ts";
import { colourOf, type Page, type Piece, paragraph, rule } from "./page.ts";
import { MUTED, type Style } from "./pen.ts";

const BODY: Style = { size: 8.5 };
const SMALL: Style = { size: 7.3, colour: MUTED };
const HEAD: Style = { size: 7.3, bold: true, colour: MUTED };
const LINE = 11.5;
const SMALL_LINE = 10;
const PADDING = 3.5;
const GAP = 14;
const BAR = 84;
const DOT = 10;
/** The least width of a column, in a table that has no long text. */
const ROOMY = 44;
/** A table this short is never broken, and no page gets fewer rows of a longer one than `ORPHANS`. */
const WHOLE = 6;
const ORPHANS = 3;

const isFree = (kind: Kind) => ["text", "mail", "link"].includes(kind);

interface Slot {
  readonly column: Column;
  readonly x: number;
  readonly width: number;
  readonly below: readonly Column[];
  /** The value of a full bar. */
  readonly most: number;
}

/** Numbers, times and tags take the width that they need, and text shares the rest. */
function slotsOf(page: Page, columns: readonly Column[], rows: readonly Row[]): Slot[] {
  const { pen, timezone } = page;
  const isBlank = ({ id, kind }: Column) => kind === "change" && rows.every((row) => row[id] === null);
  const visible = columns.filter((column) => column.weight !== 0 && !column.under && !isBlank(column));
  const crowded = visible.some(({ id }) => columns.some((other) => other.under === id));
  const needed = visible.map(({ id, label, kind, bar }) => {
    if (isFree(kind)) return 0;
    const widest = Math.max(...rows.map((row) => pen.widthOf(shown(row[id], kind, timezone), BODY)));
    const content = Math.max(widest + (kind === "tag" ? DOT : 0), pen.widthOf(label, HEAD), crowded ? 0 : ROOMY);
    return content + (bar ? BAR + GAP / 2 : 0) + 1;
  });
  const spare = page.width - GAP * (visible.length - 1) - needed.reduce((sum, each) => sum + each, 0);
  const anyFree = visible.some(({ kind }) => isFree(kind));
  const weights = visible.map(({ kind, weight = 1 }) => (isFree(kind) || !anyFree ? weight : 0));
  const whole = weights.reduce((sum, each) => sum + each, 0);
  let next = page.left;
  return visible.map((column, index) => {
    const x = next;
    const width = (needed[index] ?? 0) + (spare * (weights[index] ?? 0)) / whole;
    next += width + GAP;
    const most = column.bar === true ? Math.max(...rows.map((row) => Number(row[column.id]))) : (column.bar ?? 0);
    return { column, x, width, below: columns.filter((each) => each.under === column.id), most };
  });
}

/** Where its numbers end. */
const endOf = ({ column, x, width }: Slot) => x + width - (column.bar ? BAR + GAP / 2 : 0);

function headerOf(page: Page, slots: readonly Slot[]): Piece {
  return {
    height: 16,
    keep: true,
    draw(top) {
      for (const slot of slots) {
        const { column, x, width } = slot;
        const right = isNumeric(column.kind);
        const label = page.pen.fit(column.label, width, HEAD);
        page.pen.write(label, right ? endOf(slot) : x, top + 11, right ? { ...HEAD, align: "right" } : HEAD);
      }
      rule(page, top + 16, MUTED, 0.6);
    },
  };
}

function drawValue(page: Page, slot: Slot, row: Row, text: string, y: number): void {
  const { column, x, width, most } = slot;
  const { document, pen, theme } = page;
  const value = row[column.id];
  const colour = column.kind === "tag" ? colourOf(page, String(value)) : undefined;
  if (colour) document.circle(x + 2.8, y - 3, 2.8).fill(colour);
  if (column.bar) {
    document.rect(x + width - BAR, y - 5.5, BAR, 5).fill(theme.tint);
    if (Number(value) > 0)
      document.rect(x + width - BAR, y - 5.5, Math.max(0.8, (BAR * Number(value)) / most), 5).fill(theme.accent);
  }
  const style = column.kind === "time" || value === null ? { ...BODY, colour: MUTED } : BODY;
  if (isNumeric(column.kind)) pen.write(text, endOf(slot), y, { ...style, align: "right" });
  else pen.write(text, colour ? x + DOT : x, y, style);
}

function rowOf(page: Page, slots: readonly Slot[], row: Row): Piece {
  const { pen, timezone } = page;
  const cells = slots.map((slot) => {
    const { column, width, below } = slot;
    const small = below.filter(({ id }) => row[id]).map(({ id, kind }) => shown(row[id], kind, timezone));
    const lines = pen.wrap(shown(row[column.id], column.kind, timezone), width, BODY, column.lines ?? 1);
    return { slot, lines, small: pen.fit(small.join(" · "), width, SMALL) };
  });
  const height =
    2 * PADDING + Math.max(...cells.map(({ lines, small }) => lines.length * LINE + (small ? SMALL_LINE : 0)));
  return {
    height,
    draw(top) {
      const y = top + PADDING + 9;
      for (const { slot, lines, small } of cells) {
        for (const [index, line] of lines.entries()) drawValue(page, slot, row, line, y + index * LINE);
        if (small) pen.write(small, slot.x, y + (lines.length - 1) * LINE + SMALL_LINE, SMALL);
      }
      rule(page, top + height);
    },
  };
}

/** The header and the rows. The header is repeated on each page. */
export function gridOf(page: Page, table: Table): Piece[] {
  const rows = table.rows.slice(0, table.shown);
  const slots = slotsOf(page, table.columns, rows);
  const header = headerOf(page, slots);
  const continued = paragraph(page, `${table.title}, continued`, { size: 8.5, colour: MUTED }, 0);
  const lead: Piece = {
    height: continued.height + header.height,
    draw(top) {
      continued.draw(top);
      header.draw(top + continued.height);
    },
  };
  const keep = (index: number) =>
    index < rows.length - 1 && (rows.length <= WHOLE || index < ORPHANS - 1 || index >= rows.length - ORPHANS);
  return [header, ...rows.map((row, index) => ({ ...rowOf(page, slots, row), lead, keep: keep(index) }))];
}

export function captionOf(page: Page, { title, rows, shown = rows.length }: Table): Piece {
  const caption = paragraph(page, title, { size: 9.5, bold: true }, 14, 1);
  return {
    ...caption,
    keep: true,
    draw(top) {
      caption.draw(top);
      if (shown < rows.length)
        page.pen.write(`Top ${number(shown)}`, page.left + page.width, top + 9.5, { ...SMALL, align: "right" });
    },
  };
}
