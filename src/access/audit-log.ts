// Reading the audit log. No call changes it.
import Type from "typebox";
import { ways } from "../http/caller.ts";
import * as column from "../http/list/columns.ts";
import { defineList, listRoute } from "../http/list/list.ts";
import type { Route } from "../http/route.ts";
import { closed, dictionary, idOf, isoTime, nullable, oneOf, timestamp } from "../http/shapes.ts";
import { db } from "../store/sql.ts";
import type { Store } from "../store/store.ts";
import { auditIds, keyIds, userIds } from "./ids.ts";

const AuditEntry = closed(
  {
    id: idOf(auditIds),
    created_at: timestamp(),
    action: Type.String({ description: "A noun and what happened to it.", example: "honeypot.updated" }),
    target: nullable(Type.String({ description: "The id of what it happened to.", example: "hp_0000000042" })),
    via: oneOf(ways, { description: "`system` is Sundew itself, and `anonymous` a request for a sign-in link." }),
    actor: Type.String({ description: "The key's name or the user's address, as it was then.", example: "SIEM" }),
    user_id: nullable(idOf(userIds)),
    key_id: nullable(idOf(keyIds)),
    ip: nullable(Type.String({ example: "192.0.2.10" })),
    details: dictionary(Type.Unknown(), {
      description: "What changed. Never a secret.",
      example: { status: "inactive" },
    }),
  },
  { title: "AuditEntry" },
);

export const auditList = defineList({
  table: "audit_log",
  shape: AuditEntry,
  columns: {
    id: column.id("audit_log.id", auditIds),
    created_at: column.time("created_at"),
    updated_at: column.time("created_at"),
    action: column.text("action"),
    target: column.orNull(column.text("target")),
    via: column.choice("via", ways),
    actor: column.text("actor"),
    user_id: column.orNull(column.id("user_id", userIds)),
    key_id: column.orNull(column.id("key_id", keyIds)),
    ip: column.orNull(column.text("ip")),
  },
  rows: db.selectFrom("audit_log").selectAll(),
  present: (row) => ({
    ...row,
    id: auditIds.format(row.id),
    created_at: isoTime(row.created_at),
    user_id: row.user_id === null ? null : userIds.format(row.user_id),
    key_id: row.key_id === null ? null : keyIds.format(row.key_id),
    details: JSON.parse(row.details) as Record<string, unknown>,
  }),
});

export function auditLogRoute(store: Store): Route {
  return listRoute({
    id: "listAuditLog",
    path: "/v1/audit-log",
    tag: "Audit log",
    summary: "List changes and sign-ins",
    description: "Who changed or deleted what, through the API or the CLI. `sort=id:desc` puts the newest first.",
    permission: "admin",
    store,
    list: auditList,
  });
}
