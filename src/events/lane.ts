import type { Settings } from "../config/settings.ts";
import type { Store } from "../store/store.ts";
import type { Attempt, Content } from "./attempt.ts";
import type { Pace } from "./pace.ts";
import type { WebhookRow } from "./tables.ts";

/** What the dispatcher keeps in memory for one webhook. Lanes share nothing, so a dead endpoint delays no other. */
export interface Lane {
  pace: Pace;
  /** Requests under way. */
  active: number;
  /** Deliveries that have been read ahead. */
  ready: number[];
  /** Deliveries that are being sent, or whose outcome is not yet committed. */
  readonly claimed: Set<number>;
}

/** What the dispatcher lends to the code that fills a lane. */
export interface Courier {
  readonly store: Store;
  readonly settings: Settings;
  publicUrl(): string;
  /** Makes the request and updates the lane's pace. Null when Sundew's own stop cut it short. */
  send(lane: Lane, webhook: WebhookRow, id: string, content: Content): Promise<Attempt | null>;
  /** Runs `job` in the background. The stop waits for it, and the lanes are filled again after it. */
  track(job: Promise<unknown>): void;
  /** Tries `write` until it succeeds. On a full disk, giving up would send the same event over and over. */
  persist(write: () => Promise<unknown>): Promise<void>;
  stopping(): boolean;
}
