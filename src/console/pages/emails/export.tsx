import { threatTypes } from "../../../scoring/verdict.ts";
import { download } from "../../api/client.ts";
import { withParams } from "../../state/router.ts";
import { FormDialog, openDialog } from "../../ui/dialog.tsx";
import { entriesOf, Field, type Values } from "../../ui/form.tsx";
import { periods } from "../dashboard/period.tsx";

export function exportEmails(): void {
  function save(values: Values) {
    const filters = JSON.stringify({ threat_type: values.text("threat_type") || undefined });
    const params = { format: values.text("format"), period: values.text("period"), filters };
    return download(withParams("/api/v1/analytics/export", params));
  }
  openDialog(
    <FormDialog title="Export emails" submit="Download" onSubmit={save}>
      <p>One row an email, without bodies. Only the choices below apply, not the list's filters.</p>
      <div class="row">
        <Field name="period" label="The last" options={periods} value="30d" />
        <Field
          name="threat_type"
          label="Verdict"
          options={Object.fromEntries([["", "Any"], ...entriesOf(threatTypes)])}
        />
        <Field name="format" label="Format" options={{ csv: "CSV", xlsx: "Excel", json: "JSON" }} />
      </div>
    </FormDialog>,
  );
}
