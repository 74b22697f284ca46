// Raw messages and analysis details are stored as Brotli, which at low qualities packs mail tighter and faster than
// deflate does. The smaller the input, the higher the quality that it can afford.
import { createHash, hash } from "node:crypto";
import { setImmediate as yieldTurn } from "node:timers/promises";
import { promisify } from "node:util";
import { brotliCompress, brotliCompressSync, brotliDecompress, brotliDecompressSync, constants } from "node:zlib";

/** Below this, a trip to the thread pool costs more than the work. */
const SMALL = 256 * 1024;
const PIECE = 2 ** 20;

const optionsFor = (bytes: Uint8Array, quality: number, windowBits: number = constants.BROTLI_DEFAULT_WINDOW) => ({
  params: {
    [constants.BROTLI_PARAM_QUALITY]: quality,
    [constants.BROTLI_PARAM_LGWIN]: windowBits,
    [constants.BROTLI_PARAM_SIZE_HINT]: bytes.length,
  },
});

/** A message that is ready to be stored. */
export interface Packed {
  readonly brotli: Uint8Array;
  readonly size: number;
  readonly sha256: Uint8Array;
}

export async function packMessage(raw: Uint8Array): Promise<Packed> {
  const size = raw.length;
  if (size < SMALL) {
    return { size, brotli: brotliCompressSync(raw, optionsFor(raw, 3, 18)), sha256: hash("sha256", raw, "buffer") };
  }
  // A piece at a time, since WebCrypto would copy the whole, and one call would hold up this thread.
  const digest = createHash("sha256");
  for (let start = 0; start < size; start += PIECE) {
    digest.update(raw.subarray(start, start + PIECE));
    await yieldTurn();
  }
  // One chunk holds any result, so none is copied. The part that stays unused is never touched, and costs nothing.
  const brotli = await promisify(brotliCompress)(raw, { ...optionsFor(raw, 2), chunkSize: size + PIECE });
  return { size, brotli, sha256: digest.digest() };
}

/** `size` is that of the original, since a few packed bytes can stand for a large message. */
export async function unpack(packed: Uint8Array, size: number): Promise<Buffer> {
  const options = { chunkSize: Math.max(size + 1, constants.Z_MIN_CHUNK) };
  return size < SMALL ? brotliDecompressSync(packed, options) : promisify(brotliDecompress)(packed, options);
}

export function packJson(value: unknown): Buffer {
  const bytes = Buffer.from(JSON.stringify(value));
  return brotliCompressSync(bytes, optionsFor(bytes, 5, 14));
}

export function unpackJson<T>(packed: Uint8Array): T {
  return JSON.parse(brotliDecompressSync(packed).toString()) as T;
}
