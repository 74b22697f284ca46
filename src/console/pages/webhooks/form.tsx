import { eventTypes } from "../../../config/event-types.ts";
import { threatTypes } from "../../../scoring/verdict.ts";
import { send } from "../../api/client.ts";
import type { SavedWebhook, TestResult, Webhook, WebhookChanges } from "../../api/types.ts";
import { FormDialog, inform, openDialog, showSecret } from "../../ui/dialog.tsx";
import { Checks, Field, More, type Values } from "../../ui/form.tsx";
import { Facts } from "../../ui/layout.tsx";
import { Notice } from "../../ui/states.tsx";
import { Foreign } from "../../ui/text.tsx";
import { toast } from "../../ui/toast.tsx";

export const formats = {
  json: "Signed JSON",
  slack: "Slack",
  teams: "Microsoft Teams",
  discord: "Discord",
  ntfy: "ntfy",
} satisfies Record<Webhook["format"], string>;

export function showSigningSecret({ secret, format }: SavedWebhook): void {
  if (secret && format === "json")
    showSecret("Signing secret", secret, "Requests are signed with it as Standard Webhooks specifies.");
  else toast("Webhook saved.");
}

export function editWebhook(webhook?: Webhook): void {
  async function save(values: Values) {
    const fields: WebhookChanges = {
      url: values.text("url") || undefined,
      format: values.text("format"),
      description: values.orNull("description"),
      events: values.chosen("events"),
      filters: {
        min_score: values.number("filters.min_score") ?? 0,
        threat_types: values.chosen("filters.threat_types"),
        tags: values.list("filters.tags"),
        honeypots: values.list("filters.honeypots"),
      },
    };
    showSigningSecret(await send(webhook ? "PATCH" : "POST", `/v1/webhooks${webhook ? `/${webhook.id}` : ""}`, fields));
  }
  const filters = webhook?.filters;
  openDialog(
    <FormDialog
      title={webhook ? "Edit the webhook" : "Add a webhook"}
      submit={webhook ? "Save" : "Add"}
      onSubmit={save}
    >
      {/* The API shows a URL without its secret parts, so that form must never be sent back. */}
      <Field
        name="url"
        label="URL"
        type="url"
        required={!webhook}
        placeholder={webhook?.url ?? "https://soc.example/hooks/sundew"}
        hint={webhook && "Leave it empty to keep the present one."}
      />
      <div class="row">
        <Field name="format" label="Format" options={formats} value={webhook?.format} />
        <Field name="description" label="Description" value={webhook?.description} />
      </div>
      <Checks
        name="events"
        label="Events"
        options={Object.fromEntries(eventTypes.map((type) => [type, type]))}
        chosen={webhook?.events ?? eventTypes.filter((type) => type !== "email.received")}
      />
      <More label="Only some of them">
        <div class="row">
          <Field name="filters.min_score" label="Lowest threat score" type="number" value={filters?.min_score} />
          <Field name="filters.tags" label="Honeypots with a tag" value={filters?.tags.join(", ")} />
        </div>
        <Field
          name="filters.honeypots"
          label="These honeypots"
          value={filters?.honeypots.join(", ")}
          hint="Addresses or ids, with commas between."
        />
        <Checks
          name="filters.threat_types"
          label="These verdicts"
          options={threatTypes}
          chosen={filters?.threat_types ?? []}
        />
      </More>
    </FormDialog>,
  );
}

export function Outcome({ of }: { readonly of: Omit<TestResult, "delivered"> }) {
  return (
    <Facts
      of={{
        Answer: of.response_status && `HTTP ${of.response_status}`,
        Time: of.duration_ms !== null && `${of.duration_ms} ms`,
        Error: of.error && <Foreign text={of.error} />,
        Body: of.response_body && <Foreign text={of.response_body} />,
      }}
    />
  );
}

export async function testWebhook({ id }: Webhook): Promise<void> {
  const result = await send<TestResult>("POST", `/v1/webhooks/${id}/test`);
  inform(
    "Test event",
    <>
      <Notice tone={result.delivered ? "good" : "bad"}>
        {result.delivered ? "The endpoint took it." : "It was not delivered."}
      </Notice>
      <Outcome of={result} />
    </>,
  );
}
