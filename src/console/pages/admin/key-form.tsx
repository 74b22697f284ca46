import { permissions } from "../../../http/caller.ts";
import { send } from "../../api/client.ts";
import type { ApiKey, IssuedKey, KeyChanges, Permission } from "../../api/types.ts";
import { FormDialog, openDialog, showSecret } from "../../ui/dialog.tsx";
import { Checks, Field, More, type Values } from "../../ui/form.tsx";
import { toast } from "../../ui/toast.tsx";

const plans = {
  enterprise: "Enterprise: no limits",
  pro: "Pro",
  free: "Free",
} satisfies Record<ApiKey["plan"], string>;

const windows = ["minute", "hour", "day"] as const;

export function showKey({ key }: IssuedKey): void {
  showSecret(
    "API key",
    key,
    <>
      Send it as <code>Authorization: Bearer KEY</code>.
    </>,
  );
}

export function editKey(key?: ApiKey, suggested: readonly Permission[] = ["emails:read"]): void {
  const expiry = key?.expires_at?.slice(0, 10) ?? "";
  async function save(values: Values) {
    const [plan, until] = [values.text<ApiKey["plan"]>("plan"), values.text("expires_at")];
    // Naming a plan resets the limits to its own, so only a change is sent.
    const fields: KeyChanges = {
      name: values.text("name"),
      permissions: values.chosen("permissions"),
      ...(plan !== key?.plan && { plan }),
      ...(until !== expiry && { expires_at: until ? `${until}T23:59:59Z` : null }),
      rate_limit: Object.fromEntries(windows.map((each) => [`per_${each}`, values.number(`rate_limit.per_${each}`)])),
    };
    if (!key) return showKey(await send("POST", "/v1/api-keys", fields));
    await send("PATCH", `/v1/api-keys/${key.key_id}`, fields);
    toast("Key saved.");
  }
  openDialog(
    <FormDialog title={key ? "Edit the key" : "Create an API key"} submit={key ? "Save" : "Create"} onSubmit={save}>
      <Field name="name" label="Name" required value={key?.name} placeholder="The program that will use it" />
      <Checks
        name="permissions"
        label="Permissions"
        options={Object.fromEntries(permissions.map((each) => [each, each]))}
        chosen={key?.permissions ?? suggested}
      />
      <div class="row">
        <Field name="plan" label="Plan" options={plans} value={key?.plan} />
        <Field name="expires_at" label="Last day (UTC)" type="date" value={expiry} />
      </div>
      <More label="Limits other than the plan's">
        <div class="row">
          {windows.map((each) => (
            <Field
              key={each}
              name={`rate_limit.per_${each}`}
              label={`Calls per ${each}`}
              type="number"
              placeholder={key && String(key.rate_limit[`per_${each}`])}
            />
          ))}
        </div>
        <p>0 means unlimited.</p>
      </More>
    </FormDialog>,
  );
}
