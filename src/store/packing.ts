// Raw messages and analysis details are stored as Brotli. At quality 2 it packs mail as tightly as deflate does at
// level 3, in two thirds of the time.
import { promisify } from "node:util";
import { brotliCompress, brotliCompressSync, brotliDecompress, brotliDecompressSync, constants } from "node:zlib";

/** Below this, a trip to the thread pool costs more than the work. */
const SMALL = 256 * 1024;

const optionsFor = (bytes: Uint8Array) => ({
  params: { [constants.BROTLI_PARAM_QUALITY]: 2, [constants.BROTLI_PARAM_SIZE_HINT]: bytes.length },
});

export async function pack(bytes: Uint8Array): Promise<Buffer> {
  return bytes.length < SMALL
    ? brotliCompressSync(bytes, optionsFor(bytes))
    : promisify(brotliCompress)(bytes, optionsFor(bytes));
}

/** `size` is that of the original, since a few packed bytes can stand for a large message. */
export async function unpack(packed: Uint8Array, size: number): Promise<Buffer> {
  const options = { chunkSize: Math.max(size + 1, constants.Z_MIN_CHUNK) };
  return size < SMALL ? brotliDecompressSync(packed, options) : promisify(brotliDecompress)(packed, options);
}

export function packJson(value: unknown): Buffer {
  const bytes = Buffer.from(JSON.stringify(value));
  return brotliCompressSync(bytes, optionsFor(bytes));
}

export function unpackJson<T>(packed: Uint8Array): T {
  return JSON.parse(brotliDecompressSync(packed).toString()) as T;
}
