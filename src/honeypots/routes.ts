import Type from "typebox";
import { forEachItem } from "../http/bulk.ts";
import { listRoute } from "../http/list/list.ts";
import { type Route, route } from "../http/route.ts";
import { bulk, partial } from "../http/shapes.ts";
import type { Ledger } from "../pipeline/ledger.ts";
import type { Store } from "../store/store.ts";
import { createHoneypot, requireHoneypot, updateHoneypot } from "./honeypots.ts";
import { removeHoneypots } from "./removal.ts";
import {
  BulkChanges,
  BulkRemoval,
  Honeypot,
  HoneypotChanges,
  honeypotList,
  NewHoneypot,
  presentHoneypot,
} from "./shapes.ts";

const Purge = partial({
  purge: Type.Boolean({ default: false, description: "Delete its emails too. This also needs `emails:write`." }),
});

export function honeypotRoutes(needs: { readonly store: Store; readonly ledger: Ledger }): Route[] {
  const { store } = needs;
  const reading = { tag: "Honeypots", permission: "honeypots:read" } as const;
  const writing = { tag: "Honeypots", permission: "honeypots:write" } as const;
  const allOrNothing = "Up to 10,000, all or nothing. An error names the item in `details.index`.";
  return [
    listRoute({
      ...reading,
      id: "listHoneypots",
      path: "/v1/honeypots",
      summary: "List honeypots",
      description: "With paging, filters, sorting and field selection.",
      store,
      list: honeypotList,
    }),
    route({
      ...writing,
      id: "createHoneypot",
      method: "post",
      path: "/v1/honeypots",
      summary: "Create a honeypot",
      description: "Mail for the address is accepted from now on, in any letter case and with any +tag.",
      body: NewHoneypot,
      status: 201,
      response: Honeypot,
      errors: [409],
      handler: ({ caller, body }) => store.write((tx) => createHoneypot(tx, caller, body)),
    }),
    route({
      ...reading,
      id: "getHoneypot",
      method: "get",
      path: "/v1/honeypots/{id}",
      summary: "Get a honeypot",
      description: "Its address, status and alert settings.",
      response: Honeypot,
      handler: ({ params }) => presentHoneypot(requireHoneypot(store, params.id)),
    }),
    route({
      ...writing,
      id: "updateHoneypot",
      method: "patch",
      path: "/v1/honeypots/{id}",
      summary: "Change a honeypot",
      description: "Only the given fields change, also within `alerts`. Any status may follow any other.",
      body: HoneypotChanges,
      response: Honeypot,
      handler: ({ caller, params, body }) => store.write((tx) => updateHoneypot(tx, caller, params.id, body)),
    }),
    route({
      ...writing,
      id: "deleteHoneypot",
      method: "delete",
      path: "/v1/honeypots/{id}",
      summary: "Delete a honeypot",
      description: "Its emails are kept, unless `purge=true`.",
      query: Purge,
      handler: ({ caller, params, query }) => removeHoneypots(needs, caller, [params.id], query.purge ?? false),
    }),
    route({
      ...writing,
      id: "createHoneypots",
      method: "post",
      path: "/v1/honeypots/bulk",
      summary: "Create many honeypots",
      description: allOrNothing,
      body: bulk(NewHoneypot),
      status: 201,
      response: Type.Array(Honeypot),
      errors: [409],
      handler: ({ caller, body }) => store.write((tx) => forEachItem(body, (each) => createHoneypot(tx, caller, each))),
    }),
    route({
      ...writing,
      id: "updateHoneypots",
      method: "patch",
      path: "/v1/honeypots/bulk",
      summary: "Change many honeypots",
      description: allOrNothing,
      body: BulkChanges,
      response: Type.Array(Honeypot),
      errors: [404],
      handler: ({ caller, body }) =>
        store.write((tx) => forEachItem(body.ids, (id) => updateHoneypot(tx, caller, id, body.updates))),
    }),
    route({
      ...writing,
      id: "deleteHoneypots",
      method: "delete",
      path: "/v1/honeypots/bulk",
      summary: "Delete many honeypots",
      description: `${allOrNothing} Their emails are kept, unless \`purge=true\`.`,
      query: Purge,
      body: BulkRemoval,
      errors: [404],
      handler: ({ caller, body, query }) => removeHoneypots(needs, caller, body.ids, query.purge ?? false),
    }),
  ];
}
