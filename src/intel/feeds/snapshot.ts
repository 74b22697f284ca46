// The feeds as of one moment, kept until something changes them, with each file that has been made of them.
import { createHash } from "node:crypto";
import { setImmediate as yieldTurn } from "node:timers/promises";
import type { Settings } from "../../config/settings.ts";
import type { Store } from "../../store/store.ts";
import { feedChanges } from "./changes.ts";
import { type FeedEntry, feedEntries } from "./entries.ts";
import { loadPolicy } from "./policy.ts";
import { type Publisher, publisherOf } from "./publisher.ts";

export interface Snapshot {
  readonly entries: readonly FeedEntry[];
  readonly publisher: Publisher;
  /** Makes a value from this snapshot once, however often it is asked for. */
  once<T>(make: (snapshot: Snapshot) => Promise<T>): Promise<T>;
}

export interface Rendered {
  readonly content: Buffer;
  readonly etag: string;
}

/** A build that takes longer than this is not repeated for every new message, but at most a tenth of the time. */
const QUICK_MS = 1000;

export function createSnapshots(store: Store, settings: Settings): () => Promise<Snapshot> {
  let latest:
    | { added: number; revised: number; expires: number; rests: number; snapshot: Promise<Snapshot> }
    | undefined;

  function build(): Promise<Snapshot> {
    const now = Date.now();
    const { added, revised } = feedChanges(store);
    const snapshot = loadPolicy(store, settings).then(async (policy) => {
      const entries = await feedEntries({ store, settings, policy, now });
      const took = Date.now() - now;
      state.expires = entries.reduce((soonest, entry) => Math.min(soonest, entry.expiresAt), state.expires);
      state.rests = took > QUICK_MS ? now + 10 * took : 0;
      return snapshotOf(entries, publisherOf(store, settings));
    });
    const state = { added, revised, expires: Number.POSITIVE_INFINITY, rests: 0, snapshot };
    latest = state;
    snapshot.catch(() => {
      if (latest === state) latest = undefined;
    });
    return snapshot;
  }

  function isCurrent(asked: ReturnType<typeof feedChanges>, now: number): boolean {
    if (!latest || latest.revised < asked.revised || latest.expires <= now) return false;
    return latest.added >= asked.added || now < latest.rests;
  }

  return async () => {
    const [asked, now] = [feedChanges(store), Date.now()];
    // One build at a time: those that ask meanwhile share the next.
    await latest?.snapshot.catch(() => {});
    return latest && isCurrent(asked, now) ? latest.snapshot : build();
  };
}

function snapshotOf(entries: readonly FeedEntry[], publisher: Publisher): Snapshot {
  const made = new Map<unknown, Promise<unknown>>();
  const snapshot: Snapshot = {
    entries,
    publisher,
    once<T>(make: (snapshot: Snapshot) => Promise<T>) {
      const value = (made.get(make) as Promise<T> | undefined) ?? make(snapshot);
      made.set(make, value);
      return value;
    },
  };
  return snapshot;
}

const PIECES_A_TURN = 500;

/** Goes through the items a few at a time, so that mail is committed in between. */
export async function* inTurns<T>(items: Iterable<T>): AsyncGenerator<T[]> {
  let some: T[] = [];
  for (const item of items) {
    if (some.push(item) < PIECES_A_TURN) continue;
    yield some;
    some = [];
    await yieldTurn();
  }
  yield some;
}

export async function render(pieces: Iterable<string>): Promise<Rendered> {
  const chunks: Buffer[] = [];
  const digest = createHash("sha256");
  for await (const some of inTurns(pieces)) {
    const chunk = Buffer.from(some.join(""));
    chunks.push(chunk);
    digest.update(chunk);
  }
  return { content: Buffer.concat(chunks), etag: `"${digest.digest("base64url").slice(0, 27)}"` };
}

/** The elements of a JSON array, without its brackets. */
export function* jsonItems<T>(items: Iterable<T>, present: (item: T) => unknown): Generator<string> {
  let separator = "\n";
  for (const item of items) {
    yield separator + JSON.stringify(present(item));
    separator = ",\n";
  }
}
