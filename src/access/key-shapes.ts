import type { Selectable } from "kysely";
import Type, { type Static } from "typebox";
import { type Permission, permissions } from "../http/caller.ts";
import * as column from "../http/list/columns.ts";
import { defineList } from "../http/list/list.ts";
import { closed, idOf, isoTime, nullable, oneOf, partial, timestamp } from "../http/shapes.ts";
import { db } from "../store/sql.ts";
import type { Tables } from "../store/tables.ts";
import { keyIds, userIds } from "./ids.ts";
import { plans } from "./plans.ts";

export type KeyRow = Selectable<Tables["api_keys"]>;

const calls = (example: number) =>
  Type.Integer({ minimum: 0, maximum: 1e9, description: "0 means unlimited.", example });
const rateLimit = { per_minute: calls(300), per_hour: calls(5000), per_day: calls(50_000) };

const settable = {
  name: Type.String({ minLength: 1, maxLength: 200, example: "SIEM" }),
  permissions: Type.Array(oneOf(permissions), { minItems: 1, maxItems: 100, example: ["emails:read"] }),
  plan: oneOf(plans, {
    description: "Presets `rate_limit`, and sets the limits on analytics and reports.",
    example: "pro",
  }),
  rate_limit: partial(rateLimit, { description: "Overrides the plan's figures." }),
  expires_at: nullable(timestamp("When the key stops working.")),
};

export const KeyChanges = partial(settable, { title: "ApiKeyChanges", example: { name: "SIEM (production)" } });
export type KeyChanges = Static<typeof KeyChanges>;

export const NewKey = closed(
  {
    ...KeyChanges.properties,
    name: settable.name,
    permissions: settable.permissions,
    user_id: Type.Optional(idOf(userIds, { description: "The owner, if not the caller. For admins." })),
  },
  { title: "NewApiKey", example: { name: "SIEM", permissions: ["emails:read"], plan: "pro" } },
);
export type NewKey = Static<typeof NewKey>;

export const ApiKey = closed(
  {
    key_id: idOf(keyIds),
    user_id: idOf(userIds),
    prefix: Type.String({ description: "The start of the secret, to recognise it by.", example: "sdw_3fa9c1" }),
    ...settable,
    rate_limit: closed(rateLimit),
    last_used_at: nullable(timestamp("To the minute.")),
    created_at: timestamp(),
    updated_at: timestamp(),
  },
  { title: "ApiKey" },
);
export type ApiKey = Static<typeof ApiKey>;

export const IssuedKey = closed(
  {
    ...ApiKey.properties,
    key: Type.String({ description: "The secret. It is shown this once.", example: "sdw_3fa9c1…" }),
  },
  { title: "IssuedApiKey" },
);
export type IssuedKey = Static<typeof IssuedKey>;

export function presentKey(row: KeyRow): ApiKey {
  return {
    key_id: keyIds.format(row.id),
    name: row.name,
    user_id: userIds.format(row.user_id),
    prefix: row.prefix,
    permissions: JSON.parse(row.permissions) as Permission[],
    plan: row.plan,
    rate_limit: { per_minute: row.per_minute, per_hour: row.per_hour, per_day: row.per_day },
    expires_at: isoTime(row.expires_at),
    last_used_at: isoTime(row.last_used_at),
    created_at: isoTime(row.created_at),
    updated_at: isoTime(row.updated_at),
  };
}

export const keyList = defineList({
  table: "api_keys",
  shape: ApiKey,
  columns: {
    id: column.id("api_keys.id", keyIds),
    key_id: column.id("api_keys.id", keyIds),
    name: column.text("name"),
    user_id: column.id("user_id", userIds),
    prefix: column.text("prefix"),
    permissions: column.several("permissions"),
    plan: column.choice("plan", plans),
    expires_at: column.orNull(column.time("expires_at")),
    last_used_at: column.orNull(column.time("last_used_at")),
    created_at: column.time("created_at"),
    updated_at: column.time("updated_at"),
  },
  rows: db.selectFrom("api_keys").selectAll(),
  present: presentKey,
});
