import { unpack } from "../store/packing.ts";

/** A message's bytes, as they were read from a file or as the database holds them. */
export interface Mail {
  readonly bytes: Uint8Array;
  readonly packed: boolean;
  /** Before packing. */
  readonly size: number;
}

export async function rawOf({ bytes, packed, size }: Mail): Promise<Buffer> {
  return packed ? unpack(bytes, size) : Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}
