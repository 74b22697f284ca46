// The fields that campaigns, leaks and indicators have in common.
import Type from "typebox";
import * as column from "../http/list/columns.ts";
import { nullable, timestamp } from "../http/shapes.ts";
import type { Ids } from "../store/ids.ts";

export const count = (example: number, description?: string) => Type.Integer({ example, description });

export const notes = nullable(Type.String({ maxLength: 10_000, example: "Reported to the registrar." }));

export const seen = { first_seen: timestamp(), last_seen: timestamp(), email_count: count(131) };

export function seenColumns(table: string, ids: Ids) {
  return {
    id: column.id(`${table}.id`, ids),
    first_seen: column.time(`${table}.first_seen`),
    last_seen: column.time(`${table}.last_seen`),
    email_count: column.number(`${table}.email_count`),
    created_at: column.time(`${table}.created_at`),
    updated_at: column.time(`${table}.updated_at`),
  };
}
