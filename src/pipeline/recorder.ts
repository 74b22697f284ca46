// Gathers results into batches, since a transaction's cost is mostly its sync, its index pages and its FTS segment.

export interface Recorder<T> {
  /** Resolves once the item is committed. `alone` keeps an item that failed before from failing a batch again. */
  add(item: T, alone?: boolean): Promise<void>;
}

const MAX_WAIT_MS = 120;

/** A batch is written at once unless `moreComing`, so a quiet appliance adds no delay. Its newest item sets its limit. */
export function createRecorder<T>(
  write: (batch: readonly T[]) => Promise<void>,
  moreComing: () => boolean,
  maxBatch: (item: T) => number,
): Recorder<T> {
  let open: { items: T[]; flush(): void; written: Promise<void> } | undefined;

  function begin() {
    const items: T[] = [];
    let flush = () => {};
    const written = new Promise<void>((resolve) => {
      const timer = setTimeout(() => flush(), MAX_WAIT_MS);
      flush = () => {
        clearTimeout(timer);
        open = undefined;
        resolve(write(items));
      };
    });
    return { items, flush, written };
  }

  return {
    add(item, alone) {
      if (alone) return write([item]);
      open ??= begin();
      const batch = open;
      if (batch.items.push(item) >= maxBatch(item) || !moreComing()) batch.flush();
      return batch.written;
    },
  };
}
