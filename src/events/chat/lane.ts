// Sends a chat webhook's events one at a time, and folds a flood into summaries. Emails have one allowance of messages,
// and patterns and warnings another. Both the allowances and the events that wait are rows, so a restart changes nothing.
import { sql } from "kysely";
import { inSlices } from "../../store/slices.ts";
import { db } from "../../store/sql.ts";
import type { Transaction } from "../../store/writer.ts";
import type { Attempt } from "../attempt.ts";
import { delivered, findPendingEvent, logAttempt, noteHealth, pendingOf } from "../deliveries.ts";
import type { Courier, Lane } from "../lane.ts";
import { retryGapMs } from "../pace.ts";
import { payloadOf } from "../payload.ts";
import type { Format, WebhookRow } from "../tables.ts";
import { type Alert, alertOf } from "./alert.ts";
import { chatContent } from "./formats.ts";
import { summarise } from "./summary.ts";

type ChatWebhook = WebhookRow & { readonly format: Exclude<Format, "json"> };

const streams = [
  { allowance: "notice_rested_at", rank: sql<boolean>`due_at < 0` },
  { allowance: "mail_rested_at", rank: sql<boolean>`due_at >= 0` },
] as const;
type Stream = (typeof streams)[number];

/** A service may refuse one message for what is in it. Such an event goes last, or one email could silence a channel. */
const notRefused = sql<boolean>`coalesce(response_status, 0) not in (400, 403, 413, 422)`;
const turns = [notRefused, sql<boolean>`1`].flatMap((eligible) => streams.map((stream) => ({ stream, eligible })));

const MAX_GAP_MS = 60_000;

export function chatLanes(courier: Courier): (lane: Lane, webhook: ChatWebhook) => void {
  const { store } = courier;
  const { chat_burst, chat_interval } = courier.settings.webhooks;

  /** Each message uses up one interval, and the time that passes gives it back. */
  const messagesLeft = (restedAt: number) => chat_burst - Math.ceil(Math.max(0, restedAt - Date.now()) / chat_interval);

  function settle(tx: Transaction, lane: Lane, webhook: ChatWebhook, stream: Stream, attempt: Attempt): void {
    noteHealth(tx, webhook, [attempt], lane.pace.failures);
    if (attempt.error !== null) return;
    const restedAt = Math.max(webhook[stream.allowance], Date.now()) + chat_interval;
    tx.run(db.updateTable("webhooks").set(stream.allowance, restedAt).where("id", "=", webhook.id));
  }

  async function post(lane: Lane, webhook: ChatWebhook, id: string, alert: Alert) {
    const attempt = await courier.send(lane, webhook, id, chatContent(webhook.format, alert, courier.publicUrl()));
    if (attempt?.error) {
      const gap = Math.min(retryGapMs(lane.pace.failures), MAX_GAP_MS);
      lane.pace = { ...lane.pace, notBefore: Math.max(lane.pace.notBefore, Date.now() + gap) };
    }
    return attempt;
  }

  async function sendOne(lane: Lane, webhook: ChatWebhook, stream: Stream, id: number): Promise<void> {
    const event = findPendingEvent(store, id);
    const payload = event && payloadOf(event);
    const attempt = payload && (await post(lane, webhook, payload.id, alertOf(store, payload)));
    if (!event || !attempt) return;
    const fate = attempt.error === null ? delivered : ({ status: "pending", due_at: event.due_at, folded: 0 } as const);
    await courier.persist(() =>
      store.write((tx) => {
        logAttempt(tx, id, attempt, fate);
        settle(tx, lane, webhook, stream, attempt);
      }),
    );
  }

  async function sendSummary(lane: Lane, webhook: ChatWebhook, stream: Stream): Promise<void> {
    const newest = store.get(db.selectFrom("deliveries").select("id").orderBy("id", "desc").limit(1))?.id ?? 0;
    // What arrives or is queued again from here on belongs to the next summary.
    const within = sql<boolean>`+deliveries.id <= ${newest} and +since <= ${Date.now()}`;
    const covered = pendingOf(webhook.id).where(stream.rank).where(within);
    const summary = await summarise(store, covered);
    const attempt = summary && (await post(lane, webhook, summary.id, summary.alert));
    if (!attempt) return;
    await courier.persist(() => store.write((tx) => settle(tx, lane, webhook, stream, attempt)));
    if (attempt.error !== null) return;
    await courier.persist(() =>
      inSlices(store, (tx, size) => {
        const rows = tx.all(covered.select("id").limit(size));
        for (const { id } of rows) logAttempt(tx, id, attempt, { ...delivered, folded: 1 });
        return rows.length === size && !courier.stopping();
      }),
    );
  }

  return (lane, webhook) => {
    if (lane.claimed.size > 0) return;
    for (const { stream, eligible } of turns) {
      const left = messagesLeft(webhook[stream.allowance]);
      if (left <= 0) continue;
      const oldestFirst = pendingOf(webhook.id)
        .select("id")
        .where(stream.rank)
        .where(eligible)
        .orderBy("due_at")
        .orderBy("id");
      const waiting = store.all(oldestFirst.limit(left + 1));
      if (!waiting[0]) continue;
      const { id } = waiting[0];
      // A summary reads the whole backlog, so an endpoint that is failing is tried with one event.
      const alone = waiting.length <= left || lane.pace.failures > 0;
      lane.claimed.add(id);
      const job = alone ? sendOne(lane, webhook, stream, id) : sendSummary(lane, webhook, stream);
      courier.track(job.finally(() => lane.claimed.delete(id)));
      return;
    }
  };
}
