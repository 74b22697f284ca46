/** A message is in memory several times over while it is stored or analysed, so those from this size up take turns. */
export const HUGE = 8 * 2 ** 20;

/** Returns a function that runs work on a message at once, or in its turn if the message is huge. */
export function createTurns() {
  let last: Promise<unknown> = Promise.resolve();
  return <T>(size: number, work: () => Promise<T>): Promise<T> => {
    if (size < HUGE) return work();
    const result = last.then(work);
    last = result.catch(() => {});
    return result;
  };
}
