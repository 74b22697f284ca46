// The open connections by source, and the choice of the one that gives way when the receiver is full.

export interface Occupant {
  readonly network: string;
  /** Bytes received a millisecond, or Infinity for a connection that must not be dropped. */
  speed(now: number): number;
}

export interface ConnectionTable<T> {
  add(occupant: T): void;
  remove(occupant: T): void;
  size(): number;
  countOf(network: string): number;
  all(): T[];
  /** The slowest connection of the largest source that has one to give. */
  nextToDrop(): T | null;
}

export function createConnectionTable<T extends Occupant>(): ConnectionTable<T> {
  const sources = new Map<string, Set<T>>();
  let size = 0;
  return {
    add(occupant) {
      sources.set(occupant.network, (sources.get(occupant.network) ?? new Set<T>()).add(occupant));
      size++;
    },
    remove(occupant) {
      const source = sources.get(occupant.network);
      if (source?.delete(occupant)) size--;
      if (source?.size === 0) sources.delete(occupant.network);
    },
    size: () => size,
    countOf: (network) => sources.get(network)?.size ?? 0,
    all: () => [...sources.values()].flatMap((source) => [...source]),
    nextToDrop() {
      const now = performance.now();
      let worst = { occupant: null as T | null, count: 0, speed: Infinity };
      for (const source of sources.values()) {
        if (source.size < worst.count) continue;
        for (const occupant of source) {
          const speed = occupant.speed(now);
          if (speed < (source.size > worst.count ? Infinity : worst.speed)) {
            worst = { occupant, count: source.size, speed };
          }
        }
      }
      return worst.occupant;
    },
  };
}
