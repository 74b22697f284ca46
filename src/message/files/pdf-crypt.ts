// PDF's standard security handler (ISO 32000-2 §7.6.4). A file encrypted for the empty password opens without a
// question, yet hides its links and scripts from a plain search.
import { createCipheriv, createDecipheriv, createHash } from "node:crypto";

export interface Encryption {
  readonly revision: number;
  readonly keyBytes: number;
  readonly aes: boolean;
  readonly owner: Buffer;
  readonly user: Buffer;
  readonly userKey: Buffer;
  readonly permissions: number;
  readonly plainMetadata: boolean;
  readonly fileId: Buffer;
}

export type Decrypt = (data: Buffer, id: number, generation: number) => Buffer;

const PADDING = Buffer.from("28bf4e5e4e758a4164004e56fffa01082e2e00b6d0683e802f0ca9fe6453697a", "hex");
const NOTHING = Buffer.alloc(0);

const digest = (algorithm: string, ...pieces: Uint8Array[]) =>
  createHash(algorithm).update(Buffer.concat(pieces)).digest();

/** OpenSSL 3 no longer offers RC4. */
function rc4(key: Uint8Array, data: Uint8Array): Buffer {
  const state = Buffer.from(Array.from({ length: 256 }, (_, n) => n));
  const swap = (i: number, j: number) => {
    const held = state[i] ?? 0;
    state[i] = state[j] ?? 0;
    state[j] = held;
    return (held + (state[i] ?? 0)) & 255;
  };
  for (let i = 0, j = 0; i < 256; i++) {
    j = (j + (state[i] ?? 0) + (key[i % key.length] ?? 0)) & 255;
    swap(i, j);
  }
  const out = Buffer.allocUnsafe(data.length);
  for (let n = 0, j = 0; n < data.length; n++) {
    const i = (n + 1) & 255;
    j = (j + (state[i] ?? 0)) & 255;
    out[n] = (data[n] ?? 0) ^ (state[swap(i, j)] ?? 0);
  }
  return out;
}

function aesBlocks(key: Buffer, iv: Buffer, data: Buffer): Buffer {
  return createDecipheriv(`aes-${key.length * 8}-cbc`, key, iv)
    .setAutoPadding(false)
    .update(data);
}

function aes(key: Buffer, data: Buffer): Buffer {
  if (data.length < 32) return NOTHING;
  const padded = aesBlocks(key, data.subarray(0, 16), data.subarray(16));
  return padded.subarray(0, padded.length - Math.min(16, padded.at(-1) ?? 0));
}

/** Algorithms 2, 4 and 5. */
function oldKey(encryption: Encryption, password: Buffer): Buffer | null {
  const { revision, keyBytes, owner, user, permissions, plainMetadata, fileId } = encryption;
  const flags = Buffer.alloc(4);
  flags.writeInt32LE(permissions | 0);
  const last = Buffer.alloc(plainMetadata && revision >= 4 ? 4 : 0, 0xff);
  const shortDigest = (...pieces: Buffer[]) => digest("md5", ...pieces).subarray(0, keyBytes);
  let key = shortDigest(Buffer.concat([password, PADDING], 32), owner.subarray(0, 32), flags, fileId, last);
  for (let round = 0; revision >= 3 && round < 50; round++) key = shortDigest(key);
  let check = rc4(key, revision >= 3 ? digest("md5", PADDING, fileId) : PADDING);
  for (let round = 1; revision >= 3 && round < 20; round++) {
    const roundKey = key.map((byte) => byte ^ round);
    check = rc4(roundKey, check);
  }
  return check.subarray(0, 16).equals(user.subarray(0, 16)) ? key : null;
}

/** Algorithm 2.B. */
function hardenedHash(revision: number, password: Buffer, salt: Buffer): Buffer {
  let hash = digest("sha256", password, salt);
  for (let round = 0, last = 0; revision >= 6 && (round < 64 || last > round - 32); round++) {
    const cipher = createCipheriv("aes-128-cbc", hash.subarray(0, 16), hash.subarray(16, 32));
    const block = cipher.update(Buffer.alloc(64 * (password.length + hash.length), Buffer.concat([password, hash])));
    hash = digest(`sha${256 + 128 * (block.subarray(0, 16).reduce((sum, byte) => sum + byte) % 3)}`, block);
    last = block.at(-1) ?? 0;
  }
  return hash.subarray(0, 32);
}

/** Algorithm 2.A. */
function newKey({ revision, user, userKey }: Encryption, password: Buffer): Buffer | null {
  if (userKey.length < 32 || !hardenedHash(revision, password, user.subarray(32, 40)).equals(user.subarray(0, 32)))
    return null;
  return aesBlocks(hardenedHash(revision, password, user.subarray(40, 48)), Buffer.alloc(16), userKey.subarray(0, 32));
}

/** Null if the password is not the user's. */
export function unlock(encryption: Encryption, password: string): Decrypt | null {
  const modern = encryption.revision >= 5;
  const key = (modern ? newKey : oldKey)(encryption, Buffer.from(password));
  if (key === null) return null;
  if (modern) return (data) => aes(key, data);
  return (data, id, generation) => {
    const salt = Buffer.from([id, id >> 8, id >> 16, generation, generation >> 8]);
    if (encryption.aes) return aes(digest("md5", key, salt, Buffer.from("sAlT")), data);
    return rc4(digest("md5", key, salt).subarray(0, key.length + 5), data);
  };
}
