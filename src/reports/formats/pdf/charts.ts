import type { Row, Series, Table } from "../../content/model.ts";
import { number } from "../../content/wording.ts";
import { colourOf, type Page, type Piece, rule } from "./page.ts";
import { MUTED, RULE, type Style } from "./pen.ts";
import { gridOf } from "./table.ts";

const AXIS: Style = { size: 7.3, colour: MUTED };
const MAX_COLUMN = 30;

const amount = (row: Row, id: string) => Number(row[id] ?? 0);
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });

/** A whole, round step that reaches `most` within five. */
function stepFor(most: number): number {
  const power = 10 ** Math.max(0, Math.floor(Math.log10(most / 5)));
  return ([1, 2, 5].find((factor) => 5 * factor * power >= most) ?? 10) * power;
}

/** Its legend goes on the line above it, which is the caption's. */
export function columnChart(
  page: Page,
  rows: readonly Row[],
  labels: readonly string[],
  series: readonly Series[],
): Piece {
  const { document, pen, theme } = page;
  const totalOf = (row: Row) => series.reduce((sum, { id }) => sum + amount(row, id), 0);
  const most = Math.max(1, ...rows.map(totalOf));
  const step = stepFor(most);
  const steps = Math.ceil(most / step);
  const plot = { ...page, left: page.left + 26, width: page.width - 26 };
  const height = series.length > 2 ? 112 : 76;
  const pitch = plot.width / rows.length;
  const thickness = Math.min(MAX_COLUMN, pitch * 0.72);
  const widest = Math.max(...labels.slice(0, 60).map((label) => pen.widthOf(label, AXIS)));
  const every = Math.ceil((widest + 12) / pitch);
  const fill = (id: string) => colourOf(page, id) ?? theme.accent;

  function drawLegend(y: number): void {
    let x = page.left + page.width;
    for (const { id, label } of series.toReversed()) {
      x -= pen.widthOf(label, AXIS);
      pen.write(label, x, y, AXIS);
      document.roundedRect(x - 9, y - 5.6, 6, 6, 1).fill(fill(id));
      x -= 20;
    }
  }

  return {
    height: height + 26,
    draw(top) {
      const foot = top + 12 + height;
      const scale = height / (steps * step);
      drawLegend(top - 4);
      for (let line = 0; line <= steps; line++) {
        const y = foot - line * step * scale;
        rule(plot, y, line === 0 ? MUTED : RULE);
        pen.write(compact.format(line * step), plot.left - 5, y + 2.5, { ...AXIS, align: "right" });
      }
      rows.forEach((row, index) => {
        const centre = plot.left + (index + 0.5) * pitch;
        let y = foot;
        for (const { id } of series) {
          const size = amount(row, id) * scale;
          y -= size;
          if (size > 0) document.rect(centre - thickness / 2, y, thickness, size).fill(fill(id));
        }
        const total = totalOf(row);
        if (rows.length <= 14 && total > 0) pen.write(number(total), centre, y - 3, { ...AXIS, align: "centre" });
        if (index % every === 0) pen.write(labels[index] ?? "", centre, foot + 11, { ...AXIS, align: "centre" });
      });
    },
  };
}

const RADIUS = 38;
const RING = 13;

export function ringChart(page: Page, table: Table, caption: string): Piece {
  const { document, pen, theme } = page;
  const [tag = "", value = ""] = table.columns.map((column) => column.id);
  const total = table.rows.reduce((sum, row) => sum + amount(row, value), 0);
  const outer = RADIUS + RING / 2;
  const indent = 2 * outer + 36;
  const grid = gridOf({ ...page, left: page.left + indent, width: page.width - indent }, table);
  const gridHeight = grid.reduce((sum, piece) => sum + piece.height, 0);
  const height = Math.max(2 * outer + 8, gridHeight);
  return {
    height,
    draw(top) {
      const [x, y] = [page.left + outer, top + 8 + outer];
      const point = (turn: number) =>
        `${x + RADIUS * Math.sin(2 * Math.PI * turn)} ${y - RADIUS * Math.cos(2 * Math.PI * turn)}`;
      if (total === 0) document.circle(x, y, RADIUS).lineWidth(RING).stroke(theme.tint);
      let from = 0;
      for (const row of table.rows.filter((each) => amount(each, value) > 0)) {
        const to = from + amount(row, value) / total;
        // In two halves, since one arc can't be a whole circle.
        const arcs = [(from + to) / 2, to].map((turn) => `A ${RADIUS} ${RADIUS} 0 0 1 ${point(turn)}`);
        document
          .path(`M ${point(from)} ${arcs.join(" ")}`)
          .lineWidth(RING)
          .stroke(colourOf(page, String(row[tag])) ?? theme.accent);
        from = to;
      }
      pen.write(total < 100_000 ? number(total) : compact.format(total), x, y + 2, {
        size: 14,
        bold: true,
        align: "centre",
      });
      pen.write(caption, x, y + 12, { ...AXIS, align: "centre" });
      let at = top + (height - gridHeight) / 2;
      for (const piece of grid) {
        piece.draw(at);
        at += piece.height;
      }
    },
  };
}
