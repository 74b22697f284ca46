// What `sundew train` has learned is kept in the database, so that it is part of every backup.
import type { Reader } from "../store/connection.ts";
import { getMeta } from "../store/meta.ts";

export function loadLearned(reader: Reader): Uint8Array | null {
  const value = getMeta(reader, "learned_model");
  return value instanceof Uint8Array ? value : null;
}
