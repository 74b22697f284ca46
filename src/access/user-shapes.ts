import type { Selectable } from "kysely";
import Type, { type Static } from "typebox";
import { permissions } from "../http/caller.ts";
import * as column from "../http/list/columns.ts";
import { defineList } from "../http/list/list.ts";
import { closed, idOf, isoTime, nullable, oneOf, partial, timestamp } from "../http/shapes.ts";
import { db } from "../store/sql.ts";
import type { Tables } from "../store/tables.ts";
import { userIds } from "./ids.ts";
import { roles } from "./permissions.ts";

export type UserRow = Selectable<Tables["users"]>;

// None of the specials of RFC 5322 §3.2.3, so that an address is one recipient wherever it is written.
const atoms = String.raw`[^\s\x00-\x1f\x7f-\x9f()<>\[\]:;@\\,"]+`;
export const ADDRESS_PATTERN = `^${atoms}@${atoms}$`;
export const MAX_ADDRESS = 254;

export const emailAddress = Type.String({
  pattern: ADDRESS_PATTERN,
  maxLength: MAX_ADDRESS,
  "x-expected": "an email address",
  example: "ann@example.org",
});

const own = {
  name: Type.String({ maxLength: 200, example: "Ann" }),
  timezone: Type.String({ maxLength: 100, description: "An IANA time zone.", example: "Europe/Berlin" }),
};

const role = oneOf(roles, {
  description: "An `analyst` has every permission but `admin` and `webhooks:manage`. A `viewer` has those that read.",
  example: "analyst",
});

export const OwnChanges = partial(own, { title: "OwnUserChanges" });

export const UserChanges = partial(
  { email: emailAddress, role, ...own },
  { title: "UserChanges", example: { role: "viewer" } },
);
export type UserChanges = Static<typeof UserChanges>;

export const NewUser = closed({ ...UserChanges.properties, email: emailAddress, role }, { title: "NewUser" });
export type NewUser = Static<typeof NewUser>;

export const User = closed(
  {
    id: idOf(userIds),
    email: emailAddress,
    name: own.name,
    role,
    timezone: own.timezone,
    created_at: timestamp(),
    updated_at: timestamp(),
    last_login_at: nullable(timestamp()),
  },
  { title: "User" },
);
export type User = Static<typeof User>;

export const CurrentUser = closed(
  {
    ...User.properties,
    permissions: Type.Array(oneOf(permissions), {
      description: "What this key or token may do, which can be less than the role allows.",
      example: ["emails:read"],
    }),
  },
  { title: "CurrentUser" },
);

export function presentUser(row: UserRow): User {
  return {
    id: userIds.format(row.id),
    email: row.email,
    name: row.name,
    role: row.role,
    timezone: row.timezone,
    created_at: isoTime(row.created_at),
    updated_at: isoTime(row.updated_at),
    last_login_at: isoTime(row.last_login_at),
  };
}

export const userList = defineList({
  table: "users",
  shape: User,
  columns: {
    id: column.id("users.id", userIds),
    email: column.address("email"),
    name: column.text("name"),
    role: column.choice("role", roles),
    timezone: column.text("timezone"),
    created_at: column.time("created_at"),
    updated_at: column.time("updated_at"),
    last_login_at: column.orNull(column.time("last_login_at")),
  },
  rows: db.selectFrom("users").selectAll(),
  present: presentUser,
});
