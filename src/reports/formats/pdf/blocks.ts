import type { Block, Figure, Row, Table } from "../../content/model.ts";
import { changeSize, shown } from "../../content/wording.ts";
import { columnChart, ringChart } from "./charts.ts";
import { colourOf, type Page, type Piece, paragraph, rule, TOP } from "./page.ts";
import { MUTED, type Style } from "./pen.ts";
import { captionOf, gridOf } from "./table.ts";

export const PROSE: Style = { size: 9.5 };
export const NOTE: Style = { size: 7.8, colour: MUTED };

const CARD_GAP = 8;

function drawChange({ document, pen }: Page, change: number, right: number, y: number): void {
  const style: Style = { size: 8.5, bold: true, colour: MUTED, align: "right" };
  const text = change === 0 ? "no change" : changeSize(change);
  pen.write(text, right, y, style);
  if (change === 0) return;
  const x = right - pen.widthOf(text, style) - 10;
  const [base, tip] = change > 0 ? [y - 0.5, y - 6] : [y - 6, y - 0.5];
  document.polygon([x, base], [x + 6.5, base], [x + 3.25, tip]).fill(MUTED);
}

function cards(page: Page, figures: readonly Figure[]): Piece[] {
  const { document, pen, theme } = page;
  const across = figures.length > 4 ? 3 : figures.length;
  const width = (page.width - CARD_GAP * (across - 1)) / across;
  const [height, size] = figures.length > 4 ? [52, 20] : [44, 15];
  return Array.from({ length: Math.ceil(figures.length / across) }, (_, line) => ({
    height,
    space: line === 0 ? 10 : CARD_GAP,
    keep: true,
    draw(top) {
      for (const [index, { label, kind, value, change }] of figures
        .slice(line * across, (line + 1) * across)
        .entries()) {
        const x = page.left + index * (width + CARD_GAP);
        const colour = colourOf(page, label.toLowerCase());
        document.roundedRect(x, top, width, height, 4).fill(theme.tint);
        if (colour) document.circle(x + 14, top + 13.2, 2.8).fill(colour);
        pen.write(label, x + (colour ? 21 : 11), top + 16, { size: 8.3, colour: MUTED });
        pen.write(shown(value, kind, page.timezone), x + 11, top + height - 10, { size, bold: true });
        if (typeof change === "number") drawChange(page, change, x + width - 11, top + 16);
      }
    },
  }));
}

const PRIORITY_WIDTH = 62;

function advice(page: Page, row: Row, index: number): Piece {
  const { document, pen } = page;
  const inner = { ...page, left: page.left + PRIORITY_WIDTH, width: page.width - PRIORITY_WIDTH };
  const title = paragraph(inner, String(row.title), { ...PROSE, bold: true }, 0);
  const detail = paragraph(inner, String(row.detail), { size: 8.8 }, 0);
  return {
    height: title.height + detail.height + 7,
    space: 6,
    draw(top) {
      if (index > 0 && top > TOP) rule(page, top - 6);
      document.circle(page.left + 2.8, top + 6.4, 2.8).fill(colourOf(page, String(row.priority)) ?? MUTED);
      pen.write(shown(row.priority, "tag", page.timezone), page.left + 10, top + 9.5, { size: 8.5, colour: MUTED });
      title.draw(top);
      detail.draw(top + title.height);
    },
  };
}

function tablePieces(page: Page, table: Table): Piece[] {
  const { view, rows } = table;
  if (view?.kind === "advice")
    return rows.map((row, index) => ({ ...advice(page, row, index), keep: index === 0 || index === rows.length - 2 }));
  const caption = captionOf(page, table);
  if (view?.kind === "columns") return [caption, columnChart(page, rows, view.labels, view.series)];
  return view?.kind === "ring" ? [caption, ringChart(page, table, view.caption)] : [caption, ...gridOf(page, table)];
}

/** Text and figures stay with the block after them, and a note with the one before. */
export function piecesOf(page: Page, blocks: readonly Block[]): Piece[] {
  return blocks.flatMap((block, index) => {
    const next = blocks[index + 1];
    const keep = next !== undefined && (next.kind === "note" || block.kind !== "table");
    const pieces =
      block.kind === "table"
        ? tablePieces(page, block)
        : block.kind === "figures"
          ? cards(page, block.figures)
          : [paragraph(page, block.text, block.kind === "note" ? NOTE : PROSE, block.kind === "note" ? 5 : 9)];
    return pieces.map((piece, at) => (at === pieces.length - 1 ? { ...piece, keep } : piece));
  });
}
