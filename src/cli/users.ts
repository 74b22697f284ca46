import { type Command, Option } from "commander";
import { sql } from "kysely";
import { userIds } from "../access/ids.ts";
import { cliCaller, roles, SYSTEM_USER } from "../access/permissions.ts";
import { createLoginLink } from "../access/sign-in.ts";
import { NewUser, type User, UserChanges, userList } from "../access/user-shapes.ts";
import { createUser, removeUser, requireUserByEmail, updateUser } from "../access/users.ts";
import { shellWord } from "../config/shell-word.ts";
import { publicUrlOf } from "../http/server.ts";
import { validated } from "../http/validate.ts";
import type { Reader } from "../store/connection.ts";
import { invocationOf, type JsonOption, jsonOption, withStore } from "./context.ts";
import { printTable } from "./table.ts";
import { printJson, remark } from "./terminal.ts";

type Options = JsonOption & UserChanges;

const roleOption = () => new Option("--role <role>", "an analyst can't manage users, keys or webhooks").choices(roles);

function withDetails(command: Command): Command {
  return command
    .option("--name <name>", "their name")
    .option("--timezone <zone>", "an IANA time zone, such as Europe/Berlin")
    .option(...jsonOption);
}

export function define(command: Command): void {
  withDetails(command.command("add <email>").addOption(roleOption().makeOptionMandatory()))
    .description("Add a user")
    .action((email: string, { json, ...options }: Options) =>
      withStore(command, async (store) => {
        const given = validated(NewUser, { ...options, email });
        const user = await store.write((tx) => createUser(tx, cliCaller, given));
        if (json) return printJson(user);
        remark(`Added ${describe(user)}. For a link: ${invocationOf(command)} users login-link ${shellWord(email)}`);
      }),
    );

  command
    .command("list")
    .description("List the users")
    .option(...jsonOption)
    .action(({ json }: JsonOption) =>
      withStore(command, (store) => {
        const users = store.all(userList.rows.where(sql`id <> ${SYSTEM_USER}`)).map(userList.present);
        if (json) return printJson(users);
        printTable(
          ["id", "email", "name", "role", "last sign-in"],
          users.map((user) => [user.id, user.email, user.name || null, user.role, user.last_login_at]),
        );
      }),
    );

  withDetails(command.command("update <email|id>").addOption(roleOption()).option("--email <email>", "a new address"))
    .description("Change a user")
    .action((who: string, { json, ...options }: Options) =>
      withStore(command, async (store) => {
        const changes = validated(UserChanges, options);
        const user = await store.write((tx) => updateUser(tx, cliCaller, idOfUser(tx, who), changes));
        if (json) printJson(user);
        else remark(`Changed ${describe(user)}.`);
      }),
    );

  command
    .command("remove <email|id>")
    .description("Remove a user, and revoke their keys and sign-ins")
    .option(...jsonOption)
    .action((who: string, { json }: JsonOption) =>
      withStore(command, async (store) => {
        const id = idOfUser(store, who);
        await store.write((tx) => removeUser(tx, cliCaller, id));
        if (json) printJson({ id, removed: true });
        else remark(`Removed ${who}.`);
      }),
    );

  command
    .command("login-link <email>")
    .description("Print a link that signs a user in to the console. It needs no mail relay")
    .option(...jsonOption)
    .action((email: string, { json }: JsonOption) =>
      withStore(command, async (store, settings) => {
        const link = await store.write((tx) => createLoginLink(tx, cliCaller, email, publicUrlOf(settings.http)));
        if (json) return printJson(link);
        remark(`This link signs ${link.email} in once, within 15 minutes:`);
        console.log(link.url);
      }),
    );
}

function idOfUser(reader: Reader, who: string): string {
  return userIds.format(userIds.parse(who) ?? requireUserByEmail(reader, who).id);
}

function describe({ email, id, role }: User): string {
  return `${email} (${id}, ${role})`;
}
