// What `sundew train` has learned is kept in the database, so that it is part of every backup.
import type { Reader } from "../store/connection.ts";
import { getMeta, setMeta } from "../store/meta.ts";
import type { Transaction } from "../store/writer.ts";

export function loadLearned(reader: Reader): Uint8Array | null {
  const value = getMeta(reader, "learned_model");
  return value instanceof Uint8Array && value.length > 0 ? value : null;
}

/** Rises with each change of the model, and is cheap enough for a running server to poll. */
export function learnedVersion(reader: Reader): number {
  return Number(getMeta(reader, "learned_version") ?? 0);
}

/** Null returns to the shipped model. */
export function saveLearned(tx: Transaction, learned: Uint8Array | null): void {
  setMeta(tx, "learned_model", Buffer.from(learned ?? []));
  setMeta(tx, "learned_version", learnedVersion(tx) + 1);
}
