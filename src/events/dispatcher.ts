// Drains the outbox to the webhooks. A delivery stays pending until its outcome is committed, so each is made at least
// once. A commit in this process wakes the dispatcher at once; retries and the CLI's events are found by the poll.
import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { Log } from "../config/log.ts";
import type { Settings } from "../config/settings.ts";
import { createHttpClient } from "../outbound/http.ts";
import { inSlices } from "../store/slices.ts";
import { db } from "../store/sql.ts";
import type { Store } from "../store/store.ts";
import { type Attempt, attempt } from "./attempt.ts";
import { alertOf } from "./chat/alert.ts";
import { chatContent } from "./chat/formats.ts";
import { chatLanes } from "./chat/lane.ts";
import { hastenRetries } from "./deliveries.ts";
import { webhookIds } from "./ids.ts";
import { jsonLanes } from "./json-lane.ts";
import type { Courier, Lane } from "./lane.ts";
import { outboxSignal } from "./outbox.ts";
import { fresh, isDown, paceAfter } from "./pace.ts";
import { jsonOf } from "./payload.ts";
import type { WebhookRow } from "./tables.ts";

export interface Needs {
  readonly store: Store;
  readonly settings: Settings;
  readonly log: Log;
  publicUrl(): string;
}

export interface Dispatcher {
  start(): void;
  stop(): Promise<void>;
  /** Sends a test event now, past the queue. */
  test(webhook: WebhookRow): Promise<Attempt>;
  /** There is reason to think that the endpoint works again: all that waits for it is tried now. */
  resume(webhook: number): void;
}

const POLL_MS = 500;
const STOP_GRACE_MS = 1000;
const WRITE_RETRY_MS = 1000;

const withWork = db
  .selectFrom("webhooks")
  .selectAll()
  .where("status", "=", "active")
  .where("pending", ">", 0)
  .compile();

export function createDispatcher(needs: Needs): Dispatcher {
  const { store, settings, log } = needs;
  const client = createHttpClient(settings.webhooks);
  const lanes = new Map<number, Lane>();
  const jobs = new Set<Promise<unknown>>();
  let phase: "idle" | "running" | "stopping" | "stopped" = "idle";
  let poll: NodeJS.Timeout | undefined;
  let woken = false;

  const stopping = () => phase === "stopping" || phase === "stopped";
  const report = (error: unknown) => stopping() || log.error({ err: error }, "cannot work on webhook deliveries");
  const courier: Courier = { store, settings, publicUrl: needs.publicUrl, send, track, persist, stopping };
  const fillJson = jsonLanes(courier);
  const fillChat = chatLanes(courier);

  function wake(): void {
    if (woken) return;
    woken = true;
    setImmediate(() => {
      woken = false;
      try {
        if (phase === "running") for (const webhook of store.all(withWork)) fill(webhook);
      } catch (error) {
        report(error);
      }
    });
  }

  function fill(webhook: WebhookRow): void {
    const { id, format, failures } = webhook;
    const lane = lanes.get(id) ?? { pace: { ...fresh, failures }, active: 0, ready: [], claimed: new Set() };
    lanes.set(id, lane);
    if (Date.now() < lane.pace.notBefore) return;
    if (format === "json") fillJson(lane, webhook);
    else fillChat(lane, { ...webhook, format });
  }

  async function send(...[lane, webhook, id, content]: Parameters<Courier["send"]>): Promise<Attempt | null> {
    if (stopping()) return null;
    const wasProbe = isDown(lane.pace);
    lane.active++;
    const made = await attempt(client, webhook, id, content);
    lane.active--;
    if (phase === "stopped" && made.status === null) return null;
    lane.pace = paceAfter(lane.pace, made, wasProbe);
    const about = { webhook: webhookIds.format(webhook.id), error: made.error };
    if (made.status === 410) {
      // Until the commit that disables the webhook.
      lane.pace = { ...lane.pace, notBefore: Date.now() + WRITE_RETRY_MS };
      log.warn(about, "webhook is gone, and has been disabled");
    } else if (made.error !== null && lane.pace.failures === 1) {
      log.warn(about, "webhook failed, and will be tried again");
    } else if (made.error === null && wasProbe) {
      log.info(about, "webhook works again");
      resume(webhook.id);
    }
    wake();
    return made;
  }

  function track(job: Promise<unknown>): void {
    const tracked = job.then(wake, report).finally(() => jobs.delete(tracked));
    jobs.add(tracked);
  }

  async function persist(write: () => Promise<unknown>): Promise<void> {
    for (let tries = 0; ; tries++) {
      try {
        return void (await write());
      } catch (error) {
        if (stopping()) return;
        if (tries === 0) report(error);
        await sleep(WRITE_RETRY_MS);
      }
    }
  }

  function resume(webhook: number): void {
    const lane = lanes.get(webhook);
    if (lane) lane.pace = fresh;
    const now = Date.now();
    track(inSlices(store, (tx, size) => hastenRetries(tx, webhook, now, size) && !stopping()));
  }

  return {
    resume,
    start() {
      phase = "running";
      outboxSignal.on("written", wake);
      poll = setInterval(wake, POLL_MS);
      for (const { id } of store.all(withWork)) resume(id);
    },
    async stop() {
      phase = "stopping";
      outboxSignal.off("written", wake);
      clearInterval(poll);
      await Promise.race([Promise.all(jobs), sleep(STOP_GRACE_MS, null, { ref: false })]);
      phase = "stopped";
      client.close();
      // Not for long: a summary may be in the middle of a long query.
      await Promise.race([Promise.all(jobs), sleep(STOP_GRACE_MS / 2, null, { ref: false })]);
    },
    test(webhook) {
      const data = { kind: "test", summary: "This webhook works.", webhook_id: webhookIds.format(webhook.id) };
      const id = `evt_test${randomBytes(8).toString("hex")}`;
      const payload = { id, type: "webhook.test", time: Date.now(), data: JSON.stringify(data) };
      const { format } = webhook;
      const content =
        format === "json" ? { body: jsonOf(payload) } : chatContent(format, alertOf(store, payload), needs.publicUrl());
      return attempt(client, webhook, id, content);
    },
  };
}
