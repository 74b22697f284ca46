import { shellWord } from "../../../config/shell-word.ts";
import { send } from "../../api/client.ts";
import { useList } from "../../api/list.ts";
import { currentUser, resumeSession } from "../../api/session.ts";
import type { NewUser, User } from "../../api/types.ts";
import { Button } from "../../ui/button.tsx";
import { Snippet } from "../../ui/copy.tsx";
import { confirm, FormDialog, inform, openDialog } from "../../ui/dialog.tsx";
import { Field, type Values } from "../../ui/form.tsx";
import { timeZone, timeZones, words } from "../../ui/format.ts";
import { Screen } from "../../ui/layout.tsx";
import { List } from "../../ui/list.tsx";
import { Empty } from "../../ui/states.tsx";
import { Foreign, Pair, Time } from "../../ui/text.tsx";
import { toast } from "../../ui/toast.tsx";

const roles = {
  viewer: "Viewer: reads",
  analyst: "Analyst: all but users, keys and webhooks",
  admin: "Admin: everything",
} satisfies Record<User["role"], string>;

function editUser(user?: User) {
  async function save(values: Values) {
    const fields: NewUser = {
      email: values.text("email"),
      name: values.text("name"),
      role: values.text("role"),
      timezone: values.text("timezone"),
    };
    if (user) {
      await send("PATCH", `/v1/users/${user.id}`, fields);
      if (user.id === currentUser()?.id) await resumeSession();
      return toast("User saved.");
    }
    await send("POST", "/v1/users", fields);
    inform(
      "User added",
      <>
        <p>No mail was sent. They can ask for a link on the sign-in page, or you can make one on the server:</p>
        <Snippet what="the command" text={`sundew users login-link ${shellWord(fields.email)}`} />
      </>,
    );
  }
  openDialog(
    <FormDialog title={user ? "Edit the user" : "Add a user"} submit={user ? "Save" : "Add"} onSubmit={save}>
      <Field name="email" label="Email address" type="email" required value={user?.email} />
      <Field name="role" label="Role" options={roles} value={user?.role} />
      <div class="row">
        <Field name="name" label="Name" value={user?.name} />
        <Field
          name="timezone"
          label="Time zone"
          required
          value={user?.timezone ?? timeZone()}
          suggestions={timeZones()}
        />
      </div>
    </FormDialog>,
  );
}

const remove = ({ id, email }: User) =>
  confirm(`Remove ${email}?`, "They are signed out, and their API keys stop working.", () =>
    send("DELETE", `/v1/users/${id}`),
  );

export function Users() {
  const query = useList<User>("/v1/users", { sort: "email" });
  return (
    <Screen
      title="Users"
      lead="Who may sign in, and what they may do."
      actions={<Button kind="primary" icon="plus" label="Add user" onClick={editUser} />}
    >
      <List
        label="Users"
        query={query}
        id={({ id }) => id}
        empty={<Empty icon="users" title="No users" />}
        columns={[
          {
            title: "User",
            sort: "email",
            cell: ({ name, email }) => (
              <Pair under={name && <Foreign text={email} />}>
                <Foreign text={name || email} />
              </Pair>
            ),
          },
          { title: "Role", width: 6, sort: "role", cell: ({ role }) => words(role) },
          { title: "Time zone", width: 12, hide: "laptop", cell: ({ timezone }) => timezone },
          {
            title: "Last sign-in",
            width: 8.5,
            kind: "number",
            hide: "phone",
            sort: "last_login_at",
            cell: (user) => <Time at={user.last_login_at} />,
          },
          {
            title: "Actions",
            kind: "actions",
            width: 5.75,
            cell: (user) => (
              <>
                <Button kind="icon" icon="edit" label="Edit" onClick={() => editUser(user)} />
                <Button kind="icon" icon="trash" label="Remove" onClick={() => remove(user)} />
              </>
            ),
          },
        ]}
      />
    </Screen>
  );
}
