// How analysis shares the machine with the senders.
//
// In a burst, analysis slows to a trickle and leaves the cores and the writer to the senders. The trickle follows the
// queue's fair order, so other sources' mail is still seen at once.

export interface Pace {
  /** How many messages may be taken from the queue now. `wake` is called when more may be. */
  allowance(): number;
  took(): void;
}

interface Needs {
  /** The share of the time since the last call for which the receiver was busy. */
  receiverLoad(): number;
  backlogAge(): number;
  wake(): void;
}

/** Mail that keeps the receiver this busy arrives faster than it can be analysed. */
const BURST_LOAD = 0.4;
/** One slow commit idles the receiver too, so a burst ends only well below the load that began it. */
const CALM_LOAD = 0.15;
/** A burst that lasts longer is the new normal, and analysis takes its share again. */
export const MAX_LAG_MS = 10_000;
export const TRICKLE_MS = 50;

/** Senders wait while a batch is recorded, but a large one costs less for each message. So batches grow with the lag. */
export const batchSizeAt = (lagMs: number) => Math.min(Math.max(8, lagMs / 50), 128);

export function createPace({ receiverLoad, backlogAge, wake }: Needs): Pace {
  let inBurst = false;
  let allowed = 0;
  let period: NodeJS.Timeout | undefined;

  function end(): void {
    period = undefined;
    if (allowed <= 0) wake();
  }

  return {
    allowance() {
      if (!period) {
        period = setTimeout(end, TRICKLE_MS).unref();
        inBurst = receiverLoad() >= (inBurst ? CALM_LOAD : BURST_LOAD) && backlogAge() < MAX_LAG_MS;
        allowed = inBurst ? 1 : Number.POSITIVE_INFINITY;
      }
      return allowed;
    },
    took: () => void allowed--,
  };
}
