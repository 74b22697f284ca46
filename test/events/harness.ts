// The events feature on a real store, without the listeners.
import { pino } from "pino";
import { cliCaller } from "../../src/access/permissions.ts";
import { createDispatcher } from "../../src/events/dispatcher.ts";
import { webhookIds } from "../../src/events/ids.ts";
import { emit } from "../../src/events/outbox.ts";
import { createWebhook, requireWebhook, updateWebhook } from "../../src/events/webhooks.ts";
import { db } from "../../src/store/sql.ts";
import { addHoneypot, openTestCore, recordEmails } from "../support/core.ts";
import { allowLoopback, startReceiver } from "../support/webhook-receiver.ts";

const cleanups = [];

/** For `afterEach`. */
export async function cleanUp() {
  for (const each of cleanups.splice(0).reverse()) await each();
}

export const later = (cleanup) => void cleanups.push(cleanup);

export async function receiver(respond = undefined, port = 0) {
  const started = await startReceiver(respond, port);
  later(started.close);
  return started;
}

/** Has the honeypot trap@honey.test, with the row id 1. */
export async function openEvents(settings = {}) {
  const core = openTestCore({ ...allowLoopback, ...settings });
  later(core.close);
  await addHoneypot(core, "trap@honey.test");
  const { store } = core;
  const logged = [];
  const log = pino({}, { write: (line) => logged.push(JSON.parse(line)) });
  return {
    ...core,
    log,
    logged,
    dispatch() {
      const dispatcher = createDispatcher({ ...core, log, publicUrl: () => "https://sundew.test" });
      dispatcher.start();
      later(dispatcher.stop);
      return dispatcher;
    },
    addWebhook: (url, more = {}) =>
      store.write((tx) => createWebhook(tx, cliCaller, { url, events: ["email.received"], ...more })),
    change: ({ id }, changes) => store.write((tx) => updateWebhook(tx, cliCaller, id, changes)),
    row: ({ id }) => requireWebhook(store, id),
    deliveries: ({ id }) =>
      store.all(db.selectFrom("deliveries").selectAll().where("webhook_id", "=", webhookIds.require(id)).orderBy("id")),
    events: () => store.all(db.selectFrom("events").selectAll()).map((row) => ({ ...row, data: JSON.parse(row.data) })),
    capture: (...items) => recordEmails(core, items.length > 0 ? items : [{}]),
    /** Writes `count` events fast, with no emails behind them. */
    raise: (count, type = "email.received", data = (n) => ({ n })) =>
      store.write((tx) => {
        for (let n = 0; n < count; n++) emit(tx, core.settings, { type, data: data(n) });
      }),
  };
}
