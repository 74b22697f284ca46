import { sql } from "kysely";
import { listRoute } from "../http/list/list.ts";
import { type Route, route } from "../http/route.ts";
import type { Store } from "../store/store.ts";
import { ApiKey, IssuedKey, KeyChanges, keyList, NewKey } from "./key-shapes.ts";
import { createKey, getKey, regenerateKey, revokeKey, updateKey } from "./keys.ts";

export function keyRoutes(store: Store): Route[] {
  const shared = { tag: "API keys", permission: "keys:manage" } as const;
  const all = { ...shared, path: "/v1/api-keys", alias: "/api-keys" } as const;
  const one = { ...shared, path: "/v1/api-keys/{id}", alias: "/api-keys/{id}" } as const;
  return [
    listRoute({
      ...all,
      id: "listApiKeys",
      summary: "List API keys",
      description: "An admin sees every key, and any other caller those of its owner. Secrets are never listed.",
      store,
      list: keyList,
      scope: ({ caller }) => (caller.permissions.has("admin") ? undefined : sql`user_id = ${caller.userId}`),
    }),
    route({
      ...all,
      id: "createApiKey",
      method: "post",
      summary: "Create an API key",
      description: "The secret is in `key`, and is not shown again. A key can't be given more than the caller holds.",
      body: NewKey,
      status: 201,
      response: IssuedKey,
      handler: ({ caller, body }) => store.write((tx) => createKey(tx, caller, body)),
    }),
    route({
      ...one,
      id: "getApiKey",
      method: "get",
      summary: "Get an API key",
      description: "All but its secret.",
      response: ApiKey,
      handler: ({ caller, params }) => getKey(store, caller, params.id),
    }),
    route({
      ...one,
      id: "updateApiKey",
      method: "patch",
      summary: "Change an API key",
      description: "Takes effect with its next call. A new `plan` resets the figures that `rate_limit` does not give.",
      body: KeyChanges,
      response: ApiKey,
      handler: ({ caller, params, body }) => store.write((tx) => updateKey(tx, caller, params.id, body)),
    }),
    route({
      ...one,
      id: "deleteApiKey",
      method: "delete",
      summary: "Revoke an API key",
      description: "It stops working at once.",
      handler: ({ caller, params }) => store.write((tx) => revokeKey(tx, caller, params.id)),
    }),
    route({
      ...shared,
      id: "regenerateApiKey",
      method: "post",
      path: "/v1/api-keys/{id}/regenerate",
      alias: "/api-keys/{id}/regenerate",
      summary: "Give an API key a new secret",
      description: "The old secret stops working at once. The id, the permissions and the limits stay.",
      response: IssuedKey,
      handler: ({ caller, params }) => store.write((tx) => regenerateKey(tx, caller, params.id)),
    }),
  ];
}
