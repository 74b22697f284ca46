// A report is laid out as a column of pieces, which are measured first and then dealt onto pages.
import type { Theme } from "../../themes.ts";
import { type Pen, RULE, type Style } from "./pen.ts";

export interface Page {
  readonly document: PDFKit.PDFDocument;
  readonly pen: Pen;
  readonly theme: Theme;
  readonly timezone: string;
  readonly left: number;
  readonly width: number;
}

export interface Piece {
  readonly height: number;
  /** Above it, except at the top of a page. */
  readonly space?: number;
  /** No page ends after it. */
  readonly keep?: boolean;
  /** What a page begins with if this is its first piece, such as a table's header. */
  readonly lead?: Piece;
  draw(top: number): void;
}

export const TOP = 52;
const BOTTOM = 56;

export function paginate({ document }: Page, pieces: readonly Piece[], start: number): void {
  const bottom = document.page.height - BOTTOM;
  let y = start;
  pieces.forEach((piece, index) => {
    let needed = 0;
    for (const each of pieces.slice(index)) {
      needed += each.height + (each.space ?? 0);
      if (!each.keep) break;
    }
    const kept = pieces[index - 1]?.keep && y + piece.height <= bottom;
    if (y + needed > bottom && !kept) {
      document.addPage();
      piece.lead?.draw(TOP);
      y = TOP + (piece.lead?.height ?? 0);
    } else y += piece.space ?? 0;
    piece.draw(y);
    y += piece.height;
  });
}

export function rule({ document, left, width }: Page, y: number, colour = RULE, thickness = 0.5): void {
  document
    .moveTo(left, y)
    .lineTo(left + width, y)
    .lineWidth(thickness)
    .stroke(colour);
}

export const leadingOf = (style: Style) => style.size * 1.45;

export function paragraph(
  { pen, left, width }: Page,
  text: string,
  style: Style,
  space: number,
  maxLines?: number,
): Piece {
  const lines = pen.wrap(text, width, style, maxLines);
  return {
    height: lines.length * leadingOf(style),
    space,
    draw(top) {
      for (const [index, line] of lines.entries())
        pen.write(line, left, top + style.size + index * leadingOf(style), style);
    },
  };
}

export const colourOf = ({ theme }: Page, tag: string) => theme.tags[tag === "none" ? "other" : tag];
