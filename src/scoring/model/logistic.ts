// Logistic regression with an L2 penalty, fitted by dual coordinate ascent. It needs no learning rate, and the same
// rows always give the same weights.
import { ALL_SLOTS } from "./features.ts";

export interface Row {
  readonly groups: readonly { readonly value: number; readonly slots: ArrayLike<number> }[];
  /** From 0 to 1. A value in between asks the model to keep that opinion. */
  readonly target: number;
  /** What an error on this row costs, against the penalty on the weights. */
  readonly cost: number;
  /** Log-odds that are given, and that the weights add to. */
  readonly offset: number;
}

export const sigmoid = (logOdds: number) => 1 / (1 + Math.exp(-logOdds));

export function dot(weights: Float32Array, groups: Row["groups"]): number {
  let total = 0;
  for (const { value, slots } of groups) {
    let sum = 0;
    for (let at = 0; at < slots.length; at++) sum += weights[slots[at] ?? 0] ?? 0;
    total += sum * value;
  }
  return total;
}

/** A repeatable stream of numbers from 0 up to 1. */
export function seededRandom(seed: number): () => number {
  let state = seed;
  return () => {
    state = (state + 0x9e3779b9) | 0;
    const mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    const again = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
    return ((again ^ (again >>> 15)) >>> 0) / 2 ** 32;
  };
}

/** The error that a row would have left if the weights took in exactly that error: found by halving. */
function settledError(target: number, without: number, reach: number): number {
  let [low, high] = [target - 1, target];
  for (let round = 0; round < 24; round++) {
    const middle = (low + high) / 2;
    if (middle > target - sigmoid(without + reach * middle)) high = middle;
    else low = middle;
  }
  return (low + high) / 2;
}

export function fit(rows: readonly Row[], passes = 10): Float32Array {
  const weights = new Float32Array(ALL_SLOTS);
  const random = seededRandom(1);
  const states = rows.map((row) => ({
    row,
    reach: row.cost * row.groups.reduce((sum, { value, slots }) => sum + value * value * slots.length, 0),
    error: 0,
    order: 0,
  }));
  for (let pass = 0; pass < passes; pass++) {
    for (const state of states) state.order = random();
    for (const state of states.sort((a, b) => a.order - b.order)) {
      const { row, reach } = state;
      const error = settledError(row.target, row.offset + dot(weights, row.groups) - reach * state.error, reach);
      const change = (error - state.error) * row.cost;
      if (Math.abs(change) < 1e-4) continue;
      state.error = error;
      for (const { value, slots } of row.groups) {
        for (let at = 0; at < slots.length; at++) {
          const slot = slots[at] ?? 0;
          weights[slot] = (weights[slot] ?? 0) + change * value;
        }
      }
    }
  }
  return weights;
}
