import { useState } from "preact/hooks";
import { get, send } from "../../api/client.ts";
import { can } from "../../api/session.ts";
import type { NewReport, OnDemand, Report, SavedReport, StartedReport, Template } from "../../api/types.ts";
import { href, navigate } from "../../state/router.ts";
import { FormDialog, openDialog } from "../../ui/dialog.tsx";
import { Field, More, type Values } from "../../ui/form.tsx";
import { timeZone, timeZones } from "../../ui/format.ts";
import { toast } from "../../ui/toast.tsx";

export const TEMPLATES = "/api/v1/reports/templates";

export const formats = { pdf: "PDF", xlsx: "Excel", csv: "CSV", json: "JSON" } satisfies Record<
  Report["format"],
  string
>;

const weekdays = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

/** Tells the first of the API's warnings, such as that there is no relay to mail a report. */
export function announce(done: string, { warnings: [warning] }: { readonly warnings: readonly string[] }): void {
  toast(warning ? `${done} ${warning}` : done, { failed: !!warning });
}

const readTemplates = async () => (await get<{ templates: Template[] }>(TEMPLATES)).templates;

interface ContentProps {
  readonly templates: readonly Template[];
  readonly report?: Report;
  readonly chosen?: string;
}

function ContentFields({ templates, report, chosen = "weekly_summary" }: ContentProps) {
  const options = Object.fromEntries(templates.map(({ id, name }) => [id, name]));
  return (
    <div class="row">
      <Field name="template_id" label="Template" options={options} value={report?.template_id ?? chosen} />
      <Field name="format" label="Format" options={{ "": "The template's", ...formats }} value={report?.format} />
    </div>
  );
}

function FilterFields({ filters }: { readonly filters?: Report["filters"] }) {
  return (
    <More label="Only some mail">
      <Field
        name="filters.honeypots"
        label="These honeypots"
        value={filters?.honeypots?.join(", ")}
        hint="Addresses or ids, with commas between."
      />
      <Field
        name="filters.threat_score.min"
        label="Lowest threat score"
        type="number"
        value={filters?.threat_score?.min}
      />
    </More>
  );
}

/** Filters that the form has no field for stay as they are. */
function contentOf(values: Values, filters?: Report["filters"]) {
  return {
    template_id: values.text("template_id"),
    format: values.text<Report["format"] | "">("format") || undefined,
    filters: {
      ...filters,
      honeypots: values.list("filters.honeypots"),
      threat_score: { ...filters?.threat_score, min: values.number("filters.threat_score.min") },
    },
  };
}

export async function scheduleReport(report?: Report): Promise<void> {
  openDialog(<ScheduleForm report={report} templates={await readTemplates()} />);
}

function ScheduleForm({ report, templates }: ContentProps) {
  const schedule = report?.schedule;
  const [frequency, setFrequency] = useState<string>(schedule?.frequency ?? "weekly");
  const day = frequency === schedule?.frequency ? schedule.day?.toLowerCase() : undefined;

  async function save(values: Values) {
    const recipients = values.list("recipients");
    const fields: NewReport = {
      ...contentOf(values, report?.filters),
      name: values.text("name"),
      // Sent only when changed, since a recipient can have a name that reads leave out.
      recipients: recipients.join() === report?.recipients.join() ? undefined : recipients,
      schedule: {
        frequency: values.text("schedule.frequency"),
        day: values.text("schedule.day") || undefined,
        time: values.text("schedule.time"),
        timezone: values.text("schedule.timezone"),
      },
    };
    const saved = await send<SavedReport>(
      report ? "PUT" : "POST",
      `/api/v1/reports${report ? `/${report.id}` : ""}`,
      fields,
    );
    announce("Report saved.", saved);
    if (!report) navigate(href(`/reports/${saved.id}`));
  }

  return (
    <FormDialog
      title={report ? "Edit the report" : "Schedule a report"}
      submit={report ? "Save" : "Schedule"}
      onSubmit={save}
    >
      <Field name="name" label="Name" required value={report?.name} placeholder="Weekly threats" />
      <ContentFields templates={templates} report={report} />
      <div class="row">
        <Field
          name="schedule.frequency"
          label="How often"
          options={["daily", "weekly", "monthly"]}
          value={frequency}
          onChange={setFrequency}
        />
        {frequency === "weekly" && <Field name="schedule.day" label="Day" options={weekdays} value={day} />}
        {frequency === "monthly" && (
          <Field name="schedule.day" label="Day of the month" type="number" required value={day ?? 1} />
        )}
        <Field name="schedule.time" label="At" type="time" required value={schedule?.time ?? "08:00"} />
      </div>
      <Field
        name="schedule.timezone"
        label="Time zone"
        required
        value={schedule?.timezone ?? timeZone()}
        suggestions={timeZones()}
      />
      <Field
        name="recipients"
        label="Mail it to"
        value={report?.recipients.join(", ")}
        hint="Addresses, with commas between. With none, it waits here."
      />
      <FilterFields filters={report?.filters} />
    </FormDialog>
  );
}

export async function generateReport(template?: string): Promise<void> {
  async function run(values: Values) {
    const [start, end, recipients] = [
      values.text("period.start"),
      values.text("period.end"),
      values.list("delivery.recipients"),
    ];
    const order: OnDemand = {
      ...contentOf(values),
      timezone: timeZone(),
      period: start || end ? { start, end: end || new Date().toISOString() } : undefined,
      delivery: recipients.length > 0 ? { method: "email", recipients } : undefined,
    };
    const started = await send<StartedReport>("POST", "/api/v1/reports/generate", order);
    announce("The report is being made.", started);
    navigate(href(`/reports/${started.report_id}`));
  }
  openDialog(
    <FormDialog title="Generate a report" submit="Generate" onSubmit={run}>
      <ContentFields templates={await readTemplates()} chosen={template} />
      <div class="row">
        <Field name="period.start" label="From" type="date" hint="Empty for the template's own period." />
        <Field name="period.end" label="To" type="date" />
      </div>
      {can("reports:write") && <Field name="delivery.recipients" label="Also mail it to" />}
      <FilterFields />
    </FormDialog>,
  );
}
