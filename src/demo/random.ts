import { hash } from "node:crypto";

export interface Random {
  /** From 0 up to, but not including, 1. */
  next(): number;
  /** Both ends included. */
  between(low: number, high: number): number;
  pick<T>(items: readonly T[]): T;
  hex(length: number): string;
}

/** The same seed always gives the same values: a Lehmer generator, started from the seed's hash. */
export function randomFrom(...seed: readonly (string | number)[]): Random {
  const modulus = 2 ** 31 - 1;
  let state = (hash("sha256", seed.join("/"), "buffer").readUInt32BE() % (modulus - 1)) + 1;
  const next = () => {
    state = (state * 48271) % modulus;
    return state / modulus;
  };
  const between = (low: number, high: number) => low + Math.floor(next() * (high - low + 1));
  return {
    next,
    between,
    pick: <T>(items: readonly T[]) => items[between(0, items.length - 1)] as T,
    hex: (length) => Array.from({ length }, () => between(0, 15).toString(16)).join(""),
  };
}
