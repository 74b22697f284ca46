// QR codes in a PDF, found without rendering it: in its images, and in the squares that its first pages draw.
import { outOfTime } from "./budget.ts";
import { admitImage, readImage } from "./image.ts";
import type { PdfDocument } from "./pdf-document.ts";
import type { Dictionary } from "./pdf-syntax.ts";
import { searchForQr } from "./qr.ts";
import { type Grey, paletteOf, rowBytes, toGrey } from "./raster.ts";
import type { Visit } from "./visit.ts";

const MAX_IMAGES = 24;
const MAX_DRAWINGS = 3;
const MAX_DRAWING_BYTES = 2 ** 20;
/** Fewer dark runs than the smallest code has. */
const MIN_SQUARES = 80;
const MAX_MODULES = 600;
const SCALE = 3;
const MARGIN = 4;

const NUMBER = String.raw`(-?[\d.]{1,12})\s{1,2}`;
const RECTANGLE = new RegExp(`${NUMBER.repeat(4)}$`);

async function readSamples(visit: Visit, pdf: PdfDocument, image: Dictionary): Promise<void> {
  const { get, list, bytes } = pdf;
  if (list(image, "Filter").includes("DCTDecode")) {
    const content = bytes(image);
    if (content?.[0] === 0xff && content[1] === 0xd8) await readImage({ ...visit, content, holder: "document" });
    return;
  }
  const width = Number(get(image, "Width"));
  const height = Number(get(image, "Height"));
  const bits = Number(get(image, "BitsPerComponent") ?? 1);
  if (![1, 2, 4, 8, 16].includes(bits) || !admitImage(visit.budget, width, height, true)) return;
  const data = bytes(image);
  if (!data) return;
  const filtered = list(image, "DecodeParms").some((parameters) => Number(get(parameters, "Predictor")) >= 10);
  const [space, , last, table] = list(image, "ColorSpace");
  const colours = space === "Indexed" ? bytes(table) : null;
  const palette = colours ? (colours.length >= 3 * (Number(last) + 1) ? paletteOf(colours) : colours) : undefined;
  // The amount of data tells grey from colour more simply than the colour space does.
  const layout = [3, 1]
    .map((channels) => ({ width, height, channels, bits, filtered, palette }))
    .find((each) => (each.channels === 1 || bits >= 8) && rowBytes(each) * height <= data.length);
  if (layout) await searchForQr(visit, toGrey(data, layout), width * height);
}

/** Paints the rectangles whose sides are multiples of the commonest short side, as a code's modules are. */
function drawnModules(content: string): Grey | null {
  const rectangles: { x: number; y: number; w: number; h: number }[] = [];
  const sides = new Map<number, number>();
  for (const { index } of content.matchAll(/\sre\b/g)) {
    const numbers = RECTANGLE.exec(content.slice(Math.max(0, index - 56), index + 1))?.slice(1) ?? [];
    const [x = 0, y = 0, w = 0, h = 0] = numbers.map(Number);
    const side = Math.min(Math.abs(w), Math.abs(h));
    if (!(side > 0) || Number.isNaN(x + y)) continue;
    rectangles.push({ x: Math.min(x, x + w), y: Math.min(y, y + h), w: Math.abs(w), h: Math.abs(h) });
    sides.set(side, (sides.get(side) ?? 0) + 1);
  }
  const [unit, count] = [...sides].reduce((best, each) => (each[1] > best[1] ? each : best), [1, 0]);
  const modules = rectangles.filter(
    ({ w, h }) => Math.min(w, h) < 1.1 * unit && Math.min(w, h) > 0.9 * unit && Math.max(w, h) < 40 * unit,
  );
  if (count < MIN_SQUARES) return null;
  const left = modules.reduce((least, { x }) => Math.min(least, x), Number.POSITIVE_INFINITY);
  const top = modules.reduce((least, { y }) => Math.min(least, y), Number.POSITIVE_INFINITY);
  const extent = modules.reduce((most, { x, y, w, h }) => Math.max(most, x + w - left, y + h - top), 0) / unit;
  if (!(extent <= MAX_MODULES)) return null;
  const width = (Math.ceil(extent) + 2 * MARGIN) * SCALE;
  const pixels = new Uint8Array(width * width).fill(255);
  const place = (distance: number) => Math.round((distance / unit + MARGIN) * SCALE);
  for (const { x, y, w, h } of modules) {
    for (let row = place(y - top); row < place(y + h - top); row++) {
      pixels.fill(0, row * width + place(x - left), row * width + place(x + w - left));
    }
  }
  return { width, height: width, pixels };
}

export async function readPictures(visit: Visit, pdf: PdfDocument): Promise<void> {
  const { dictionaries, get, list, bytes } = pdf;
  const ofKind = (key: string, kind: string) => dictionaries.filter((each) => get(each, key) === kind);
  const area = (image: Dictionary) => Number(get(image, "Width")) * Number(get(image, "Height"));
  // Small ones first, so that a page-sized background does not use up the pixels.
  const images = ofKind("Subtype", "Image")
    .slice(0, MAX_IMAGES)
    .sort((a, b) => area(a) - area(b));
  for (const image of images) if (!outOfTime(visit.budget)) await readSamples(visit, pdf, image);

  const pages = ofKind("Type", "Page")
    .slice(0, MAX_DRAWINGS)
    .flatMap((page) => list(page, "Contents"));
  for (const stream of [pages, ofKind("Subtype", "Form")].flatMap((streams) => streams.slice(0, MAX_DRAWINGS))) {
    const drawn = drawnModules(bytes(stream)?.toString("latin1", 0, MAX_DRAWING_BYTES) ?? "");
    if (drawn && admitImage(visit.budget, drawn.width, drawn.height, true))
      await searchForQr(visit, drawn, drawn.pixels.length);
  }
}
