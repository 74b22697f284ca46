import { send } from "../../api/client.ts";
import { currentUser, session } from "../../api/session.ts";
import { chooseTheme, currentTheme, themes } from "../../state/theme.ts";
import { Field, Form, type Values } from "../../ui/form.tsx";
import { timeZones, words } from "../../ui/format.ts";
import { Card, Facts, Screen } from "../../ui/layout.tsx";
import { Tags } from "../../ui/text.tsx";
import { toast } from "../../ui/toast.tsx";

async function save(values: Values) {
  const changes = { name: values.text("name"), timezone: values.text("timezone") };
  session.set({ state: "in", user: await send("PATCH", "/v1/users/me", changes) });
  toast("Saved.");
}

export function Account() {
  const user = currentUser();
  if (!user) return null;
  const local = Intl.DateTimeFormat().resolvedOptions().timeZone;
  return (
    <Screen title="Your account" lead={user.email}>
      <div class="split even start">
        <Card title="Profile">
          <Form submit="Save" onSubmit={save}>
            <Field name="name" label="Name" value={user.name} />
            <Field
              name="timezone"
              label="Time zone"
              required
              value={user.timezone}
              suggestions={timeZones()}
              hint={`All times are shown in it. This browser is in ${local}.`}
            />
          </Form>
        </Card>
        <div class="stack">
          <Card title="This browser">
            <Field
              name="theme"
              label="Theme"
              options={themes}
              value={currentTheme()}
              onChange={chooseTheme}
              hint="Press ? on any page for the keyboard shortcuts."
            />
          </Card>
          <Card title="Access">
            <Facts of={{ Role: words(user.role), Permissions: <Tags values={user.permissions} /> }} />
          </Card>
        </div>
      </div>
    </Screen>
  );
}
