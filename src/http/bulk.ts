import { Failure } from "../config/failure.ts";

/** Does `work` for each item. A Failure then names the item's index, and the caller's write undoes the others. */
export function forEachItem<Item, Result>(items: readonly Item[], work: (item: Item) => Result): Result[] {
  return items.map((item, index) => {
    try {
      return work(item);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      throw new Failure(error.code, `Item ${index}: ${error.message}`, { ...error.details, index });
    }
  });
}
