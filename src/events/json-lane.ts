// Sends each event of a `json` webhook in a request of its own, many at a time.
import { createRecorder } from "../pipeline/recorder.ts";
import { db, prepared } from "../store/sql.ts";
import type { Attempt } from "./attempt.ts";
import { delivered, type Fate, findPendingEvent, isPending, logAttempt, noteHealth } from "./deliveries.ts";
import type { Courier, Lane } from "./lane.ts";
import { isDown, retryGapMs } from "./pace.ts";
import { jsonOf, payloadOf } from "./payload.ts";
import type { WebhookRow } from "./tables.ts";

interface Outcome {
  readonly id: number;
  readonly lane: Lane;
  readonly webhook: WebhookRow;
  readonly attempt: Attempt;
  readonly fate: Fate;
}

const READ_AHEAD = 128;
/** The most outcomes of one webhook that may wait for their commit. A crash repeats no more than these. */
const MAX_CLAIMED = 1024;

const due = prepared<{ webhook: number; now: number; limit: number }>()(($) =>
  db
    .selectFrom("deliveries")
    .select("id")
    .where("webhook_id", "=", $.webhook)
    .where(isPending)
    .where("due_at", "<=", $.now)
    .orderBy("due_at")
    .orderBy("id")
    .limit($.limit),
);
const newestUntried = prepared<{ webhook: number }>()(($) =>
  db
    .selectFrom("deliveries")
    .select("id")
    .where("webhook_id", "=", $.webhook)
    .where(isPending)
    .where("due_at", "=", 0)
    .orderBy("id", "desc")
    .limit(1),
);

/** Returns a function that starts as many of a webhook's due deliveries as its pace allows. */
export function jsonLanes(courier: Courier): (lane: Lane, webhook: WebhookRow) => void {
  const { store } = courier;
  const { parallel_requests, retry_for } = courier.settings.webhooks;

  // A synced commit for each request would take the disk from the mail.
  const commit = (batch: readonly Outcome[]) =>
    store.write((tx) => {
      for (const { id, attempt, fate } of batch) logAttempt(tx, id, attempt, fate);
      for (const [webhook, lane] of new Map(batch.map((each) => [each.webhook, each.lane]))) {
        const attempts = batch.filter((each) => each.webhook === webhook).map((each) => each.attempt);
        noteHealth(tx, webhook, attempts, lane.pace.failures);
      }
    });
  const recorder = createRecorder<Outcome>(
    (batch) => courier.persist(() => commit(batch)),
    () => !courier.stopping(),
    () => 256,
  );

  function fateOf(attempt: Attempt, { attempts, since }: { attempts: number; since: number }): Fate {
    if (attempt.error === null) return delivered;
    const now = Date.now();
    const status = now - since >= retry_for ? "failed" : "pending";
    return { status, due_at: now + Math.max(retryGapMs(attempts + 1), attempt.retryAfterMs), folded: 0 };
  }

  async function deliver(lane: Lane, webhook: WebhookRow, id: number): Promise<void> {
    const event = findPendingEvent(store, id);
    if (!event) return;
    lane.claimed.add(id);
    try {
      const payload = payloadOf(event);
      const attempt = await courier.send(lane, webhook, payload.id, { body: jsonOf(payload) });
      if (attempt) await recorder.add({ id, lane, webhook, attempt, fate: fateOf(attempt, event) });
    } finally {
      lane.claimed.delete(id);
    }
  }

  function unclaimed(lane: Lane, webhook: number, count: number): number[] {
    const rows = store.all(due({ webhook, now: Date.now(), limit: lane.claimed.size + count }));
    return rows.map((row) => row.id).filter((id) => !lane.claimed.has(id));
  }

  return (lane, webhook) => {
    if (isDown(lane.pace)) {
      lane.ready = [];
      if (lane.claimed.size > 0) return;
      // The newest, so that a run of events which the endpoint rejects can't pass for an outage for long.
      const probe = store.get(newestUntried({ webhook: webhook.id }))?.id ?? unclaimed(lane, webhook.id, 1)[0];
      if (probe) courier.track(deliver(lane, webhook, probe));
      return;
    }
    const room = Math.min(parallel_requests - lane.active, MAX_CLAIMED - lane.claimed.size);
    if (room <= 0) return;
    if (lane.ready.length === 0) lane.ready = unclaimed(lane, webhook.id, Math.max(room, READ_AHEAD));
    for (const id of lane.ready.splice(0, room)) courier.track(deliver(lane, webhook, id));
  };
}
