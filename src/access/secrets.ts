import { createHash, randomBytes } from "node:crypto";

/** Hexadecimal, so that a double click selects all of it and no shell takes it for an option. */
export function newSecret(prefix: string): string {
  return `${prefix}_${randomBytes(24).toString("hex")}`;
}

/** A secret of 192 random bits can't be guessed from its hash, so it needs no salt and no slow function. */
export function hashOf(secret: string): Buffer {
  return createHash("sha256").update(secret).digest();
}
