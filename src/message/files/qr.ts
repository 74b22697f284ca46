import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { linksInText } from "../links.ts";
import { withinTime } from "./budget.ts";
import type { Grey } from "./raster.ts";
import type { Visit } from "./visit.ts";

/** WebAssembly memory never shrinks, so the instance is dropped after an image larger than this. */
const LARGE_PIXELS = 4_000_000;

async function load() {
  const zxing = await import("zxing-wasm/reader");
  // Given no binary, the library would download one.
  const binary = await readFile(createRequire(import.meta.url).resolve("zxing-wasm/reader/zxing_reader.wasm"));
  return { zxing, overrides: { wasmBinary: new Uint8Array(binary).buffer } };
}

let loading: ReturnType<typeof load> | undefined;

/** A binary PGM file, which the library reads with no conversion. */
function asFile({ width, height, pixels }: Grey): Buffer {
  return Buffer.concat([Buffer.from(`P5 ${width} ${height} 255\n`), pixels]);
}

/** `image` is pixels, or a JPEG, GIF or BMP file whose size the caller has accepted. */
export async function searchForQr(visit: Visit, image: Grey | Buffer, pixels: number): Promise<void> {
  loading ??= load();
  const { zxing, overrides } = await loading;
  const instance = await zxing.prepareZXingModule({ overrides, fireImmediately: true });
  const read = instance.readBarcodesFromImage;
  // A picture tiled with the corner marks of QR codes keeps the search busy for minutes.
  instance.readBarcodesFromImage = (...given) => withinTime(visit.budget, () => read(...given));
  const codes = await zxing
    .readBarcodes(Buffer.isBuffer(image) ? image : asFile(image), { formats: ["QRCode"], maxNumberOfSymbols: 4 })
    .catch(() => null);
  instance.readBarcodesFromImage = read;
  if (codes === null || pixels > LARGE_PIXELS) zxing.purgeZXingModule();
  for (const { url } of linksInText((codes ?? []).map(({ text }) => text).join("\n"))) {
    visit.link(url, true);
    visit.note("qr_link", url);
  }
}
