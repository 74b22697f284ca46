// Finds the seeds that a message may be like, in constant time and memory. It only suggests: each suggestion is checked
// against the database, so an entry that was rolled back, deleted or overwritten does no harm.
import { type Sketch, sketchOf } from "../../message/fingerprint.ts";
import type { Reader } from "../../store/connection.ts";
import { db, prepared } from "../../store/sql.ts";
import { keysOf } from "./likeness.ts";

export interface SeedIndex {
  /** Takes in the seeds that it has not seen: those of earlier runs, and those that another process has written. */
  catchUp(reader: Reader): void;
  add(seedId: number, keys: readonly number[]): void;
  /** The likeliest first. */
  candidates(keys: readonly number[]): number[];
}

/** Each holds a key and the two seeds that last had it, in 12 bytes. */
const SLOT_BITS = 19;
const MAX_CANDIDATES = 4;
const RECALLED_SEEDS = 5000;
const RECALLED_CAMPAIGNS = 5000;

const seedsAfter = prepared<{ id: number }>()(($) =>
  db
    .selectFrom("seeds")
    .select(["id", "fingerprint"])
    .where("id", ">", $.id)
    .orderBy("id", "desc")
    .limit(RECALLED_SEEDS),
);
const ofRecentCampaigns = prepared<object>()(() =>
  db
    .selectFrom("campaigns")
    .crossJoin("seeds")
    .whereRef("seeds.id", "=", "seed_id")
    .select(["seeds.id", "fingerprint"])
    .orderBy("last_seen", "desc")
    .limit(RECALLED_CAMPAIGNS),
);

/** Copies the bytes, since a blob need not be aligned. */
export const storedSketch = (blob: Uint8Array): Sketch => sketchOf(new Uint16Array(new Uint8Array(blob).buffer));

export function createSeedIndex(): SeedIndex {
  const slots = new Int32Array(3 << SLOT_BITS);
  const slotOf = (key: number) => 3 * (Math.imul(key, 0x9e3779b1) >>> (32 - SLOT_BITS));
  let newest: number | undefined;

  function add(seedId: number, keys: readonly number[]): void {
    newest = Math.max(newest ?? 0, seedId);
    for (const key of keys) {
      const slot = slotOf(key);
      if (slots[slot] === key && slots[slot + 1] === seedId) continue;
      slots[slot + 2] = slots[slot] === key ? (slots[slot + 1] ?? 0) : 0;
      slots[slot + 1] = seedId;
      slots[slot] = key;
    }
  }

  return {
    add,
    catchUp(reader) {
      const campaigns = newest === undefined ? reader.all(ofRecentCampaigns({})) : [];
      newest ??= 0;
      for (const { id, fingerprint } of campaigns.concat(reader.all(seedsAfter({ id: newest }))).reverse()) {
        add(id, keysOf(storedSketch(fingerprint)));
      }
    },
    candidates(keys) {
      const votes = new Map<number, number>();
      for (const key of keys) {
        const slot = slotOf(key);
        for (let way = 1; way <= 2 && slots[slot] === key; way++) {
          const seedId = slots[slot + way];
          if (seedId) votes.set(seedId, (votes.get(seedId) ?? 0) + 1);
        }
      }
      return [...votes]
        .sort((a, b) => b[1] - a[1])
        .slice(0, MAX_CANDIDATES)
        .map(([seedId]) => seedId);
    },
  };
}
