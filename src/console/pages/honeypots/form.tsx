import { useState } from "preact/hooks";
import { send } from "../../api/client.ts";
import { can } from "../../api/session.ts";
import type { Honeypot, HoneypotChanges } from "../../api/types.ts";
import { FormDialog, openDialog } from "../../ui/dialog.tsx";
import { Check, Field, More, type Values } from "../../ui/form.tsx";
import { count } from "../../ui/format.ts";
import { toast } from "../../ui/toast.tsx";

export const purposes = ["monitoring", "leak-detection"];
const priorities = ["low", "medium", "high", "critical"];

export const statuses = {
  active: "Active: captures mail",
  pending: "Pending: captures, but stays quiet",
  suspended: "Suspended: senders retry later",
  inactive: "Inactive: refuses mail",
} satisfies Record<Honeypot["status"], string>;

export const editHoneypot = (honeypot?: Honeypot) => openDialog(<HoneypotForm honeypot={honeypot} />);

function HoneypotForm({ honeypot }: { readonly honeypot: Honeypot | undefined }) {
  const [purpose, setPurpose] = useState(honeypot?.purpose ?? "monitoring");
  const watchesLeaks = purpose === "leak-detection";

  async function save(values: Values) {
    const fields: HoneypotChanges = {
      purpose: values.text("purpose"),
      status: values.text("status"),
      description: values.orNull("description"),
      category: values.orNull("category"),
      priority: values.orNull("priority"),
      tags: values.list("tags"),
      alerts: { enabled: values.checked("alerts.enabled"), threat_threshold: values.number("alerts.threat_threshold") },
      ...(watchesLeaks && { given_to: values.orNull("given_to"), expected_senders: values.list("expected_senders") }),
    };
    if (honeypot) await send("PATCH", `/v1/honeypots/${honeypot.id}`, fields);
    else await send("POST", "/v1/honeypots", { ...fields, email_address: values.text("email_address") });
    toast(honeypot ? "Honeypot saved." : "Honeypot added.");
  }

  return (
    <FormDialog
      title={honeypot ? "Edit the honeypot" : "Add a honeypot"}
      submit={honeypot ? "Save" : "Add"}
      onSubmit={save}
    >
      {!honeypot && (
        <Field
          name="email_address"
          label="Address"
          required
          placeholder="billing@trap.example"
          hint="*@trap.example catches every address of the domain."
        />
      )}
      <div class="row">
        <Field
          name="purpose"
          label="Purpose"
          required
          value={purpose}
          suggestions={purposes}
          onChange={setPurpose}
          hint="leak-detection also watches who writes."
        />
        <Field name="status" label="Status" options={statuses} value={honeypot?.status} />
      </div>
      {watchesLeaks && (
        <div class="row">
          <Field name="given_to" label="Given to" value={honeypot?.given_to} placeholder="Example Shop" />
          <Field
            name="expected_senders"
            label="Expected senders"
            value={honeypot?.expected_senders.join(", ")}
            placeholder="shop.example"
            hint="Mail from anyone else is a leak."
          />
        </div>
      )}
      <Field name="description" label="Description" value={honeypot?.description} placeholder="Where it is published" />
      <More label="Tags, priority and alerts">
        <div class="row">
          <Field name="tags" label="Tags" value={honeypot?.tags.join(", ")} placeholder="web, finance" />
          <Field name="category" label="Category" value={honeypot?.category} />
          <Field
            name="priority"
            label="Priority"
            value={honeypot ? honeypot.priority : "medium"}
            suggestions={priorities}
          />
        </div>
        <Check name="alerts.enabled" label="Raise an alert for threats" checked={honeypot?.alerts.enabled ?? true} />
        <Field
          name="alerts.threat_threshold"
          label="Lowest score that alerts"
          type="number"
          value={honeypot?.alerts.threat_threshold ?? 50}
          hint="50 takes in spam. 75 leaves only phishing and malware."
        />
      </More>
    </FormDialog>
  );
}

export function changeHoneypots(ids: readonly string[], afterwards: () => void): void {
  const what = count(ids.length, "honeypot");
  async function save(values: Values) {
    const updates: HoneypotChanges = {
      status: values.text<Honeypot["status"] | "">("status") || undefined,
      priority: values.text("priority") || undefined,
      tags: values.text("tags") ? values.list("tags") : undefined,
      alerts: { threat_threshold: values.number("threat_threshold") },
    };
    await send("PATCH", "/v1/honeypots/bulk", { ids, updates });
    afterwards();
    toast(`Changed ${what}.`);
  }
  openDialog(
    <FormDialog title={`Change ${what}`} submit="Save" onSubmit={save}>
      <p>What you leave empty stays as it is.</p>
      <Field name="status" label="Status" options={{ "": "No change", ...statuses }} />
      <div class="row">
        <Field name="priority" label="Priority" suggestions={priorities} />
        <Field name="threat_threshold" label="Lowest score that alerts" type="number" />
      </div>
      <Field name="tags" label="Tags" hint="They replace the present tags." />
    </FormDialog>,
  );
}

export function deleteHoneypots(ids: readonly string[], afterwards: () => void): void {
  const what = count(ids.length, "honeypot");
  async function remove(values: Values) {
    await send("DELETE", `/v1/honeypots/bulk?purge=${values.checked("purge")}`, { ids });
    afterwards();
    toast(`Deleted ${what}.`);
  }
  openDialog(
    <FormDialog title={`Delete ${what}?`} submit="Delete" danger onSubmit={remove}>
      <p>Senders will be told that there is no such address. Captured mail is kept, unless you say otherwise.</p>
      {can("emails:write") && <Check name="purge" label="Delete the captured mail too" />}
    </FormDialog>,
  );
}
