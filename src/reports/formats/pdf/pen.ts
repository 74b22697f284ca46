// Measures, wraps and draws text. Nothing that it draws is a link.
import { createFonts, type Run } from "./fonts.ts";

export const INK = "#1c2429";
export const MUTED = "#626e76";
export const RULE = "#dde3e6";

export interface Style {
  readonly size: number;
  readonly bold?: boolean;
  readonly colour?: string;
  /** What `x` is: the left end by default. */
  readonly align?: "right" | "centre";
}

export interface Pen {
  widthOf(text: string, style: Style): number;
  /** The last line ends in an ellipsis if there is more. */
  wrap(text: string, width: number, style: Style, maxLines?: number): string[];
  /** `y` is the baseline. */
  write(line: string, x: number, y: number, style: Style): void;
  /** One line, cut to the width. */
  fit(text: string, width: number, style: Style): string;
}

/** More than any block shows, which bounds the work that a long subject makes. */
const MAX_CHARACTERS = 2000;
/** A word with the space or slash after it. A line may also end after any Chinese or Japanese character. */
const WORD = /[^ /\u3000-\u9fff]+[ /]?|./gsu;

function tidy(text: string): string {
  return text
    .slice(0, MAX_CHARACTERS)
    .normalize("NFC")
    .replace(/\p{Variation_Selector}/gu, "")
    .replace(/(\p{M}{2})\p{M}+/gu, "$1")
    .replace(/\s+/g, " ")
    .trim();
}

export function createPen(document: PDFKit.PDFDocument): Pen {
  const fonts = createFonts(document);
  // With a list of features, PDFKit lays a run out whole, and not word by word from the left.
  const optionsOf = (run: Run) => (run.rightToLeft ? { features: [] } : {});
  const measure = (run: Run, size: number) => document.font(run.font, size).widthOfString(run.text, optionsOf(run));
  const widthOf = (text: string, { size, bold = false }: Style) =>
    fonts.runsOf(text, bold).reduce((sum, run) => sum + measure(run, size), 0);

  /** The most of the parts, from the first, that fit together with `suffix`. */
  function fitting(parts: readonly string[], width: number, style: Style, suffix = ""): number {
    let low = 0;
    for (let high = parts.length; low < high; ) {
      const middle = (low + high + 1) >> 1;
      if (widthOf(parts.slice(0, middle).join("").trimEnd() + suffix, style) <= width) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  function wrap(text: string, width: number, style: Style, maxLines = 40): string[] {
    const lines: string[] = [];
    for (let rest = tidy(text); rest !== ""; ) {
      // No character but a mark is narrower than a fifth of its size.
      const characters = [...rest].slice(0, Math.ceil((5 * width) / style.size));
      const head = characters.join("");
      if (head === rest && widthOf(rest, style) <= width) return [...lines, rest];
      const cut = (suffix = "") => characters.slice(0, Math.max(1, fitting(characters, width, style, suffix))).join("");
      if (lines.length === maxLines - 1) return [...lines, `${cut("…").trimEnd()}…`];
      const words = head.match(WORD) ?? [];
      const line = words.slice(0, fitting(words, width, style)).join("") || cut();
      lines.push(line.trimEnd());
      rest = rest.slice(line.length).trimStart();
    }
    return lines;
  }

  return {
    widthOf,
    wrap,
    fit: (text, width, style) => wrap(text, width, style, 1).join(""),
    write(line, x, y, style) {
      let at = style.align ? x - widthOf(line, style) / (style.align === "right" ? 1 : 2) : x;
      document.fillColor(style.colour ?? INK);
      for (const run of fonts.runsOf(line, style.bold ?? false)) {
        const width = measure(run, style.size);
        document.text(run.text, at, y, { ...optionsOf(run), lineBreak: false, baseline: "alphabetic" });
        at += width;
      }
    },
  };
}
