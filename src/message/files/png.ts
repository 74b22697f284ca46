// PNG is decoded here rather than by the QR library, which drops transparency and expands image data without a limit.
import { constants, inflateRawSync } from "node:zlib";
import { type Grey, type Layout, paletteOf, rowBytes, toGrey } from "./raster.ts";

const CHANNELS = [1, undefined, 3, 1, 2, undefined, 4];
const MAX_CHUNKS = 50_000;

/** The passes of Adam7 (PNG §8.2): first column, first row, and the steps between columns and rows. */
const PASSES = [
  [0, 0, 8, 8],
  [4, 0, 8, 8],
  [0, 4, 4, 8],
  [2, 0, 4, 4],
  [0, 2, 2, 4],
  [1, 0, 2, 2],
  [0, 1, 1, 2],
] as const;

function deinterlace(data: Buffer, whole: Layout): Grey {
  const pixels = new Uint8Array(whole.width * whole.height);
  let at = 0;
  for (const [left, top, across, down] of PASSES) {
    const width = Math.ceil((whole.width - left) / across);
    const height = Math.ceil((whole.height - top) / down);
    const layout = { ...whole, width, height };
    toGrey(data.subarray(at), layout).pixels.forEach((grey, n) => {
      pixels[(top + Math.floor(n / width) * down) * whole.width + left + (n % width) * across] = grey;
    });
    at += rowBytes(layout) * height;
  }
  return { width: whole.width, height: whole.height, pixels };
}

/** For an image of at least 8 by 8 pixels, whose size the caller has accepted. Null if it is damaged. */
export function decodePng(png: Buffer): Grey | null {
  const chunks = new Map<string, Buffer[]>(["IDAT", "PLTE", "tRNS"].map((type) => [type, []]));
  for (let at = 8, count = 0; at + 8 <= png.length && count++ < MAX_CHUNKS; at += 12 + png.readUInt32BE(at)) {
    chunks.get(png.toString("latin1", at + 4, at + 8))?.push(png.subarray(at + 8, at + 8 + png.readUInt32BE(at)));
  }
  const joined = (type: string) => Buffer.concat(chunks.get(type) ?? []);
  const bits = png.readUInt8(24);
  const colour = png.readUInt8(25);
  const channels = CHANNELS[colour];
  if (channels === undefined || !(channels === 1 ? [1, 2, 4, 8, 16] : [8, 16]).includes(bits)) return null;
  const layout: Layout = {
    width: png.readUInt32BE(16),
    height: png.readUInt32BE(20),
    channels,
    bits,
    filtered: true,
    palette: colour === 3 ? paletteOf(joined("PLTE"), joined("tRNS")) : undefined,
  };
  let data: Buffer;
  try {
    const maxOutputLength = (rowBytes(layout) + 8) * (layout.height + 8) + 2 ** 20;
    data = inflateRawSync(joined("IDAT").subarray(2), { maxOutputLength, finishFlush: constants.Z_SYNC_FLUSH });
  } catch {
    return null;
  }
  return png[28] === 1 ? deinterlace(data, layout) : toGrey(data, layout);
}
