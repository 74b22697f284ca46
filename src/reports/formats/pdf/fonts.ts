// PDFKit has no font fallback, and draws a glyph that a font lacks as an empty box or not at all. So text is cut into
// runs here, each in a font that has all its characters.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { packagePath } from "../../../config/package.ts";

export interface Run {
  /** The path of its file. */
  readonly font: string;
  text: string;
  readonly rightToLeft: boolean;
}

export interface Fonts {
  runsOf(text: string, bold: boolean): Run[];
}

const PLACEHOLDER = "□";

const shipped = (name: string) => packagePath(`dist/fonts/${name}`);
const dejaVu = (name: string) => createRequire(import.meta.url).resolve(`dejavu-fonts-ttf/ttf/${name}.ttf`);
/** Noto Sans SC sets these as Chinese does, a full square wide. */
const WIDE_IN_NOTO = "‘’“”…";
const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}]/u;

export function createFonts(document: PDFKit.PDFDocument): Fonts {
  const faces = [
    { latin: shipped("latin.woff"), broad: dejaVu("DejaVuSansCondensed") },
    { latin: shipped("latin-bold.woff"), broad: dejaVu("DejaVuSansCondensed-Bold") },
  ] as const;
  const slices = JSON.parse(readFileSync(shipped("cjk.json"), "utf8")) as [
    first: number,
    last: number,
    slice: number,
  ][];
  const known = new Map<string, boolean>();

  function has(font: string, character: string): boolean {
    if (WIDE_IN_NOTO.includes(character) && font.endsWith(".woff")) return false;
    const key = character + font;
    if (!known.has(key)) {
      const { _font } = document.font(font) as unknown as {
        _font: { font: { hasGlyphForCodePoint(code: number): boolean } };
      };
      known.set(key, _font.font.hasGlyphForCodePoint(character.codePointAt(0) ?? 0));
    }
    return known.get(key) === true;
  }

  function cjkFontOf(character: string): string | undefined {
    const code = character.codePointAt(0) ?? 0;
    const fonts = slices
      .filter(([first, last]) => first <= code && code <= last)
      .map(([, , slice]) => shipped(`cjk-${slice}.woff`));
    return fonts.find((font) => has(font, character));
  }

  return {
    runsOf(text, bold) {
      const { latin, broad } = faces[bold ? 1 : 0];
      const characters = [...text];
      // A word with letters from two fonts looks wrong, so such text takes the broad font throughout.
      const mixed = characters.some((each) => /[\p{L}\p{M}]/u.test(each) && !has(latin, each) && has(broad, each));
      const preferred = mixed ? [broad, latin] : [latin, broad];
      const runs: Run[] = [];
      for (const [index, character] of characters.entries()) {
        // A mark that reverses or hides what follows is shown, and so does nothing.
        const found = /\p{C}/u.test(character)
          ? undefined
          : (preferred.find((font) => has(font, character)) ?? cjkFontOf(character));
        const last = runs.at(-1);
        const font = found ?? broad;
        const rightToLeft =
          RIGHT_TO_LEFT.test(character) ||
          (last?.rightToLeft === true &&
            (character === " " ? RIGHT_TO_LEFT.test(characters[index + 1] ?? "") : /\p{M}/u.test(character)));
        const glyph = found ? character : PLACEHOLDER;
        if (last?.font === font && last.rightToLeft === rightToLeft) last.text += glyph;
        else runs.push({ font, text: glyph, rightToLeft });
      }
      return runs;
    },
  };
}
