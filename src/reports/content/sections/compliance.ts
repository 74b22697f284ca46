// Facts about the appliance as a whole. Those about retention and access are as of now, and no filter applies to them.
import { sql } from "kysely";
import { roles, SYSTEM_USER } from "../../../access/permissions.ts";
import { db } from "../../../store/sql.ts";
import type { Context } from "../facts.ts";
import { type Block, column, figures, note, table, text } from "../model.ts";
import { RANKED } from "../queries.ts";
import { bytes, counted, duration, listed, moment, number } from "../wording.ts";

const count = db.fn.countAll<number>().as("count");

export function retention({ reader, settings, job }: Context): Block[] {
  const { retention, reports, backup } = settings;
  const rowsIn = (name: "emails" | "expired_emails") => reader.get(db.selectFrom(name).select(count))?.count ?? 0;
  const oldest = reader.get(db.selectFrom("emails").select("received_at").orderBy("received_at"));
  const age = (limit: number | null, otherwise = "Kept until deleted") =>
    limit ? `Removed after ${duration(limit)}` : otherwise;
  const size = retention.max_size;
  const rules = [
    ["Emails and their verdicts", age(retention.max_age), "retention.max_age"],
    [
      "Raw messages and attachments",
      age(retention.raw_max_age, "Kept as long as their emails"),
      "retention.raw_max_age",
    ],
    ["Size of the database", size ? `Oldest emails removed above ${bytes(size)}` : "No limit", "retention.max_size"],
    ["Generated reports", age(reports.max_age), "reports.max_age"],
    [
      "Scheduled backups",
      backup.interval ? `Every ${duration(backup.interval)}, ${number(backup.keep)} kept` : "None",
      "backup.interval",
    ],
  ] as const;
  return [
    text(
      `Sundew holds ${counted(rowsIn("emails"), "email")} now${oldest ? `, the oldest from ${moment(oldest.received_at, job.timezone)}` : ""}.`,
      rowsIn("expired_emails") > 0 &&
        `Retention has removed ${number(rowsIn("expired_emails"))}; of those, only the time, honeypot, country and verdict are kept, for the counts.`,
    ),
    ...table({
      id: "rules",
      title: "Rules in force",
      columns: [
        column("data", "Data", "text"),
        column("rule", "Rule", "text"),
        column("setting", "Setting", "text", { weight: 0.7 }),
      ],
      rows: rules.map(([data, rule, setting]) => ({ data, rule, setting })),
    }),
  ];
}

export function liveKeys({ reader }: Context) {
  const keys = db.selectFrom("api_keys").select(["name", "permissions", "last_used_at", "expires_at"]).orderBy("id");
  return reader
    .all(keys)
    .filter((key) => key.expires_at === null || key.expires_at > Date.now())
    .map((key) => ({ ...key, permissions: (JSON.parse(key.permissions) as string[]).join(", ") }));
}

export function access(context: Context): Block[] {
  const people = db.selectFrom("users").select(["email", "role", "created_at", "last_login_at"]);
  const users = context.reader.all(people.where("id", "!=", SYSTEM_USER).orderBy("role").orderBy("email"));
  const keys = liveKeys(context);
  const figure = (id: string, label: string, value: number) => ({ id, label, kind: "count", value }) as const;
  const byRole = roles.map((role) => ({ role, count: users.filter((user) => user.role === role).length }));
  const named = context.may("admin");
  return [
    figures(
      figure("users", "Users", users.length),
      figure("keys", "API keys", keys.length),
      figure("admin_keys", "Keys with admin", keys.filter((key) => key.permissions.includes("admin")).length),
      figure("lasting_keys", "Keys with no expiry", keys.filter((key) => key.expires_at === null).length),
    ),
    text(
      users.length === 0
        ? "No user can sign in."
        : `${listed(byRole.filter((each) => each.count > 0).map((each) => counted(each.count, each.role)))} can sign in.`,
      "Sign-in is by a single-use link, and the secrets of keys are stored only as hashes.",
    ),
    ...table({
      id: "users",
      title: "Users",
      columns: [
        column("email", "User", "text"),
        column("role", "Role", "tag"),
        column("created_at", "Added", "time"),
        column("last_login_at", "Last sign-in", "time"),
      ],
      rows: named ? users : [],
      shown: RANKED,
    }),
    ...table({
      id: "keys",
      title: "API keys",
      columns: [
        column("name", "Key", "text"),
        column("permissions", "Permissions", "text", { weight: 1.6, lines: 3 }),
        column("last_used_at", "Last used", "time"),
        column("expires_at", "Expires", "time"),
      ],
      rows: named ? keys : [],
      shown: RANKED,
    }),
  ];
}

export function audit(context: Context): Block[] {
  const { reader, job } = context;
  const entries = db
    .selectFrom("audit_log")
    .where("created_at", ">=", job.span.start)
    .where("created_at", "<", job.span.end);
  const grouped = (name: "action" | "actor") =>
    reader.all(
      entries
        .select([name, count, sql<number>`max(created_at)`.as("last_at")])
        .groupBy(name)
        .orderBy("count", "desc")
        .orderBy(name),
    );
  const actions = grouped("action");
  if (actions.length === 0) return [text("The audit log has no entry for this period.")];
  const tail = [column("count", "Entries", "count", { bar: true }), column("last_at", "Last", "time")];
  const total = actions.reduce((sum, each) => sum + each.count, 0);
  return [
    text(`The audit log has ${counted(total, "entry", "entries")} for this period.`),
    ...table({
      id: "actions",
      title: "By action",
      columns: [column("action", "Action", "text"), ...tail],
      rows: actions,
    }),
    ...table({
      id: "actors",
      title: "By user or key",
      columns: [column("actor", "Actor", "text"), ...tail],
      rows: context.may("admin") ? grouped("actor") : [],
      shown: 20,
    }),
    note("GET /v1/audit-log has each entry."),
  ];
}
