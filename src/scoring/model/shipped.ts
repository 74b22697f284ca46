// The shipped model and its file: two numbers, two signed bytes for each slot, then one bit for each slot.
import { readFileSync } from "node:fs";
import { packagePath } from "../../config/package.ts";
import { SHIPPED_SLOTS } from "./features.ts";

export const MODEL_FILE = "model/weights.bin";

/** The two questions that the model answers: is it unwanted, and if so, is it phishing rather than spam? */
export interface Answers<T> {
  readonly unwanted: T;
  readonly phishing: T;
}

export interface ShippedModel {
  readonly bias: Answers<number>;
  /** The sum of these slots' weights. */
  sum(question: keyof Answers<unknown>, slots: readonly number[]): number;
  /** Whether much of all mail has this feature. */
  isCommon(slot: number): boolean;
}

const HEADER = 8;
const COMMON_BITS = HEADER + SHIPPED_SLOTS * 2;
const LARGEST = 16;
/** A byte holds the square root of a weight, since most weights are tiny and a few are large. */
const LEVELS = Float32Array.from(
  { length: 256 },
  (_, byte) => Math.sign(byte - 128) * ((byte - 128) / 127) ** 2 * LARGEST,
);

export function encodeModel(
  weights: Answers<Float32Array>,
  bias: Answers<number>,
  common: ReadonlySet<number>,
): Buffer {
  const bytes = Buffer.alloc(COMMON_BITS + SHIPPED_SLOTS / 8);
  const level = (weight = 0) =>
    128 + Math.sign(weight) * Math.min(127, Math.round(Math.sqrt(Math.abs(weight) / LARGEST) * 127));
  bytes.writeFloatLE(bias.unwanted, 0);
  bytes.writeFloatLE(bias.phishing, 4);
  for (let slot = 0; slot < SHIPPED_SLOTS; slot++) {
    bytes[HEADER + slot * 2] = level(weights.unwanted[slot]);
    bytes[HEADER + slot * 2 + 1] = level(weights.phishing[slot]);
  }
  for (const slot of common)
    bytes[COMMON_BITS + (slot >> 3)] = (bytes[COMMON_BITS + (slot >> 3)] ?? 0) | (1 << (slot & 7));
  return bytes;
}

export function decodeModel(bytes: Buffer): ShippedModel {
  return {
    bias: { unwanted: bytes.readFloatLE(0), phishing: bytes.readFloatLE(4) },
    sum(question, slots) {
      const first = HEADER + (question === "phishing" ? 1 : 0);
      let total = 0;
      for (let at = 0; at < slots.length; at++) {
        const slot = slots[at] ?? 0;
        if (slot < SHIPPED_SLOTS) total += LEVELS[bytes[first + slot * 2] ?? 128] ?? 0;
      }
      return total;
    },
    isCommon: (slot) => (((bytes[COMMON_BITS + (slot >> 3)] ?? 0) >> (slot & 7)) & 1) === 1,
  };
}

let loaded: ShippedModel | undefined;

export function shippedModel(): ShippedModel {
  loaded ??= decodeModel(readFileSync(packagePath(MODEL_FILE)));
  return loaded;
}
