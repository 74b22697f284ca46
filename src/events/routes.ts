import { sql } from "kysely";
import Type from "typebox";
import { audit } from "../access/audit.ts";
import type { Caller } from "../http/caller.ts";
import { listRoute } from "../http/list/list.ts";
import { type Route, route } from "../http/route.ts";
import { closed } from "../http/shapes.ts";
import type { Store } from "../store/store.ts";
import { noteHealth } from "./deliveries.ts";
import { Delivery, deliveryList, TestResult } from "./delivery-shapes.ts";
import type { Dispatcher } from "./dispatcher.ts";
import { webhookIds } from "./ids.ts";
import { redeliver, redeliverFailed } from "./redelivery.ts";
import { NewWebhook, presentWebhook, SavedWebhook, Webhook, WebhookChanges, webhookList } from "./shapes.ts";
import { createWebhook, deleteWebhook, MAX_WEBHOOKS, requireWebhook, updateWebhook } from "./webhooks.ts";

const at = <const Rest extends string>(rest: Rest) =>
  ({ tag: "Webhooks", permission: "webhooks:manage", path: `/v1/webhooks${rest}`, alias: `/webhooks${rest}` }) as const;

export function webhookRoutes(store: Store, dispatcher: Dispatcher): Route[] {
  /** After the admin has acted on a webhook, what waits for it need not sit out its gaps. */
  async function thenResume<T>(id: string, work: Promise<T>): Promise<T> {
    const result = await work;
    dispatcher.resume(webhookIds.require(id));
    return result;
  }
  const change = (caller: Caller, id: string, changes: WebhookChanges) =>
    thenResume(
      id,
      store.write((tx) => updateWebhook(tx, caller, id, changes)),
    );

  async function test(caller: Caller, id: string) {
    const webhook = requireWebhook(store, id);
    const attempt = await dispatcher.test(webhook);
    const { error, status, body, durationMs } = attempt;
    await store.write((tx) => {
      noteHealth(tx, webhook, [attempt], error === null ? 0 : webhook.failures + 1);
      audit(tx, caller, "webhook.tested", id, { delivered: error === null });
    });
    if (error === null) dispatcher.resume(webhook.id);
    return { delivered: error === null, response_status: status, response_body: body, error, duration_ms: durationMs };
  }

  return [
    listRoute({
      ...at(""),
      id: "listWebhooks",
      summary: "List webhooks",
      description: "With the health and the backlog of each. Secrets are never listed.",
      store,
      list: webhookList,
    }),
    route({
      ...at(""),
      id: "createWebhook",
      method: "post",
      summary: "Create a webhook",
      description: `It gets the events that happen from now on. Without a \`secret\`, one is generated and shown this once. There can be ${MAX_WEBHOOKS} webhooks.`,
      body: NewWebhook,
      status: 201,
      response: SavedWebhook,
      errors: [409],
      handler: ({ caller, body }) => store.write((tx) => createWebhook(tx, caller, body)),
    }),
    route({
      ...at("/{id}"),
      id: "getWebhook",
      method: "get",
      summary: "Get a webhook",
      description: "All but its secret.",
      response: Webhook,
      handler: ({ params }) => presentWebhook(requireWebhook(store, params.id)),
    }),
    route({
      ...at("/{id}"),
      id: "updateWebhook",
      method: "patch",
      summary: "Change a webhook",
      description:
        "Only the given fields change, also within `filters`. Waiting deliveries are tried at once, with the new URL, format and secret.",
      body: WebhookChanges,
      response: SavedWebhook,
      handler: ({ caller, params, body }) => change(caller, params.id, body),
    }),
    route({
      ...at("/{id}"),
      id: "deleteWebhook",
      method: "delete",
      summary: "Delete a webhook",
      description: "Its waiting deliveries and its log go with it.",
      handler: ({ caller, params }) => store.write((tx) => deleteWebhook(tx, caller, params.id)),
    }),
    route({
      ...at("/{id}/test"),
      id: "testWebhook",
      method: "post",
      summary: "Send a test event",
      description:
        "Sends one `webhook.test` event now, also to a disabled webhook, and waits for the answer. The call succeeds either way: see `delivered`.",
      response: TestResult,
      handler: ({ caller, params }) => test(caller, params.id),
    }),
    route({
      ...at("/{id}/disable"),
      id: "disableWebhook",
      method: "post",
      summary: "Disable a webhook",
      description: "Nothing is sent, and new events are not kept for it. Deliveries that already wait go on waiting.",
      response: Webhook,
      handler: ({ caller, params }) => change(caller, params.id, { status: "disabled" }),
    }),
    route({
      ...at("/{id}/enable"),
      id: "enableWebhook",
      method: "post",
      summary: "Enable a webhook",
      description: "It gets new events again, and waiting deliveries are tried at once.",
      response: Webhook,
      handler: ({ caller, params }) => change(caller, params.id, { status: "active" }),
    }),
    listRoute({
      ...at("/{id}/deliveries"),
      id: "listWebhookDeliveries",
      summary: "List a webhook's deliveries",
      description: "One for each event, with the outcome of its latest attempt. `sort=id:desc` puts the newest first.",
      store,
      list: deliveryList,
      scope: ({ params }) => sql`webhook_id = ${requireWebhook(store, params.id).id}`,
    }),
    route({
      ...at("/{id}/deliveries/{delivery_id}/redeliver"),
      id: "redeliverWebhookDelivery",
      method: "post",
      summary: "Send an event again",
      description: "Queues the delivery again, whatever its status. The event keeps its id and its body.",
      status: 202,
      response: Delivery,
      errors: [409],
      handler: ({ caller, params }) =>
        thenResume(
          params.id,
          store.write((tx) => redeliver(tx, caller, params.id, params.delivery_id)),
        ),
    }),
    route({
      ...at("/{id}/redeliver"),
      id: "redeliverFailedWebhookDeliveries",
      method: "post",
      summary: "Send all failed events again",
      description: "Queues every delivery in the log that was given up.",
      status: 202,
      response: closed({ queued: Type.Integer({ example: 12 }) }),
      errors: [409],
      handler: async ({ caller, params }) => ({
        queued: await thenResume(params.id, redeliverFailed(store, caller, params.id)),
      }),
    }),
  ];
}
