// Images are read for one thing: a QR code, which moves a link out of sight of filters and onto the reader's phone.
import { type Budget, limits } from "./budget.ts";
import { decodePng } from "./png.ts";
import { searchForQr } from "./qr.ts";
import type { Member, Visit } from "./visit.ts";

/** The smallest code that holds a URL has 21 modules a side. */
const MIN_SIDE = 21;
/** A JPEG larger than this is a photo or a scan. */
const PHOTO_PIXELS = 2_000_000;
/** No camera makes more. */
const MAX_PHOTO_PIXELS = 250_000_000;
/** Less than this is the start of a file whose pixels are missing. */
const MIN_BYTES = 64;
const MAX_EMBEDDED = 24;

/**
 * Whether to decode an image, which is then charged for. One that is `spare` is passed over in silence when there are
 * too many: an album or a scanned contract is not suspicious for being long.
 */
export function admitImage(budget: Budget, width: number, height: number, spare: boolean): boolean {
  const pixels = width * height;
  if (!Number.isInteger(width) || !Number.isInteger(height) || Math.min(width, height) < MIN_SIDE) return false;
  const account = spare && pixels <= MAX_PHOTO_PIXELS ? "sparePixels" : "pixels";
  const fits = pixels <= Math.min(budget[account], limits.imagePixels);
  if (fits) budget[account] -= pixels;
  else if (account === "pixels") budget.limitsHit.add("image pixels");
  return fits;
}

/** From the frame header (ITU-T T.81 §B.2.2). */
function jpegSize(jpeg: Buffer): [number, number] {
  for (let at = jpeg.indexOf(0xff, 2); at >= 0 && at + 9 <= jpeg.length; at = jpeg.indexOf(0xff, at)) {
    const marker = jpeg.readUInt8(at + 1);
    if (marker >= 0xc0 && marker <= 0xc2) return [jpeg.readUInt16BE(at + 7), jpeg.readUInt16BE(at + 5)];
    if (marker === 0xda) break;
    at += marker === 0xff ? 1 : 2 + jpeg.readUInt16BE(at + 2);
  }
  return [0, 0];
}

function sizeOf(image: Buffer): [number, number] {
  if (image[0] === 0x89) return [image.readUInt32BE(16), image.readUInt32BE(20)];
  if (image[0] === 0x47) return [image.readUInt16LE(6), image.readUInt16LE(8)];
  if (image[0] !== 0x42) return jpegSize(image);
  const os2 = image.readUInt32LE(14) === 12;
  return os2
    ? [image.readUInt16LE(18), image.readUInt16LE(20)]
    : [image.readInt32LE(18), Math.abs(image.readInt32LE(22))];
}

/** The images that stand in HTML or SVG as data: URIs. */
export function imagesWithin(markup: string): Member[] {
  const images: Member[] = [];
  for (const [, encoded = ""] of markup.matchAll(/data:image\/(?:png|jpe?g|gif|bmp);base64,([\w+/\s]*)/g)) {
    const image = { name: "embedded image", content: Buffer.from(encoded, "base64"), holder: "document" } as const;
    if (images.push(image) >= MAX_EMBEDDED) break;
  }
  return images;
}

/** For a PNG, JPEG, GIF or BMP file. */
export async function readImage(visit: Visit): Promise<void> {
  const { content, holder, budget } = visit;
  if (content.length < MIN_BYTES || holder === "project") return;
  const [width, height] = sizeOf(content);
  const photo = content[0] === 0xff && width * height > PHOTO_PIXELS;
  if (!admitImage(budget, width, height, photo || holder !== "message")) return;
  const image = content[0] === 0x89 ? decodePng(content) : content;
  if (image) await searchForQr(visit, image, width * height);
}
