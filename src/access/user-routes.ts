import { sql } from "kysely";
import { type Caller, permissions } from "../http/caller.ts";
import { listRoute } from "../http/list/list.ts";
import { type Route, route } from "../http/route.ts";
import type { Store } from "../store/store.ts";
import { userIds } from "./ids.ts";
import { SYSTEM_USER } from "./permissions.ts";
import { CurrentUser, NewUser, OwnChanges, User, UserChanges, userList } from "./user-shapes.ts";
import { createUser, getUser, removeUser, updateUser } from "./users.ts";

const ownId = (caller: Caller) => userIds.format(Number(caller.userId));
const asCurrent = (caller: Caller, user: User) => ({
  ...user,
  permissions: permissions.filter((each) => caller.permissions.has(each)),
});

export function userRoutes(store: Store): Route[] {
  const all = { tag: "Users", path: "/v1/users", permission: "admin" } as const;
  const me = { tag: "Users", path: "/v1/users/me", response: CurrentUser } as const;
  const one = { tag: "Users", path: "/v1/users/{id}" } as const;
  return [
    route({
      ...me,
      id: "getCurrentUser",
      method: "get",
      summary: "Get the caller",
      description: "The signed-in user, or the owner of the key, with what the caller may do.",
      permission: "authenticated",
      handler: ({ caller }) => asCurrent(caller, getUser(store, caller, ownId(caller))),
    }),
    route({
      ...me,
      id: "updateCurrentUser",
      method: "patch",
      summary: "Change the caller's name or time zone",
      description: "The address and the role are for an admin to change.",
      permission: "account:manage",
      body: OwnChanges,
      handler: ({ caller, body }) =>
        store.write((tx) => asCurrent(caller, updateUser(tx, caller, ownId(caller), body))),
    }),
    listRoute({
      ...all,
      id: "listUsers",
      summary: "List users",
      description: "The built-in `system` account, which owns the keys that belong to nobody else, is left out.",
      store,
      list: userList,
      scope: () => sql`id <> ${SYSTEM_USER}`,
    }),
    route({
      ...all,
      id: "createUser",
      method: "post",
      summary: "Add a user",
      description: "No mail is sent. The user signs in by asking for a link.",
      errors: [409],
      body: NewUser,
      status: 201,
      response: User,
      handler: ({ caller, body }) => store.write((tx) => createUser(tx, caller, body)),
    }),
    route({
      ...one,
      id: "getUser",
      method: "get",
      summary: "Get a user",
      description: "Any user but the caller's own needs `admin`.",
      permission: "authenticated",
      response: User,
      handler: ({ caller, params }) => getUser(store, caller, params.id),
    }),
    route({
      ...one,
      id: "updateUser",
      method: "patch",
      summary: "Change a user",
      description:
        "A new role holds at once, for the user's keys too. A new address signs them out. The last admin stays one.",
      permission: "admin",
      errors: [409],
      body: UserChanges,
      response: User,
      handler: ({ caller, params, body }) => store.write((tx) => updateUser(tx, caller, params.id, body)),
    }),
    route({
      ...one,
      id: "deleteUser",
      method: "delete",
      summary: "Remove a user",
      description:
        "Revokes their keys and tokens. Any user but the caller's own needs `admin`. The last admin can't be removed.",
      permission: "account:manage",
      errors: [409],
      handler: ({ caller, params }) => store.write((tx) => removeUser(tx, caller, params.id)),
    }),
  ];
}
