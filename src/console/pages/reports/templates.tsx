import { themes } from "../../../reports/themes.ts";
import { send } from "../../api/client.ts";
import { useQuery } from "../../api/query.ts";
import { can } from "../../api/session.ts";
import type { NewTemplate, Template } from "../../api/types.ts";
import { Button } from "../../ui/button.tsx";
import { confirm, FormDialog, openDialog } from "../../ui/dialog.tsx";
import { Checks, Field, type Values } from "../../ui/form.tsx";
import { words } from "../../ui/format.ts";
import { Screen } from "../../ui/layout.tsx";
import { Loaded } from "../../ui/states.tsx";
import { Table } from "../../ui/table.tsx";
import { Foreign, Pair, Tags } from "../../ui/text.tsx";
import { announce, formats, generateReport, TEMPLATES } from "./forms.tsx";
import { back } from "./report.tsx";

type Section = Template["sections"][number];

const sections = {
  executive_summary: "Executive summary",
  email_analysis: "Email analysis",
  threat_breakdown: "Threat breakdown",
  top_threats: "Top threats",
  geographic_analysis: "Geographic analysis",
  honeypot_performance: "Honeypot performance",
  sender_analysis: "Sender analysis",
  malware_analysis: "Malware analysis",
  trend_analysis: "Trend analysis",
  recommendations: "Recommendations",
} satisfies Record<Section, string>;

function addTemplate() {
  async function save(values: Values) {
    const template: NewTemplate = {
      name: values.text("name"),
      description: values.text("description"),
      sections: values.chosen<Section>("sections").map((id) => ({ id })),
      formatting: { format: values.text("formatting.format"), theme: values.text("formatting.theme") },
    };
    announce("Template added.", await send("POST", TEMPLATES, template));
  }
  openDialog(
    <FormDialog title="Add a template" submit="Add" onSubmit={save}>
      <Field name="name" label="Name" required />
      <Field name="description" label="Description" />
      <Checks name="sections" label="Sections" options={sections} chosen={["executive_summary"]} />
      <div class="row">
        <Field name="formatting.format" label="Format" options={formats} />
        <Field name="formatting.theme" label="Theme" options={[...themes.keys()]} />
      </div>
    </FormDialog>,
  );
}

export function Templates() {
  const query = useQuery<{ templates: Template[] }>(TEMPLATES);
  const writes = can("reports:write");
  const remove = (id: string) =>
    confirm("Delete this template?", "This can't be undone.", () => send("DELETE", `${TEMPLATES}/${id}`));
  return (
    <Screen
      title="Report templates"
      back={back}
      actions={writes && <Button kind="primary" icon="plus" label="Add template" onClick={addTemplate} />}
    >
      <div class="card">
        <Loaded query={query} lines={7}>
          {({ templates }) => (
            <Table
              main
              label="Templates"
              rows={templates}
              id={({ id }) => id}
              columns={[
                {
                  title: "Template",
                  kind: "wrap",
                  cell: ({ name, description }) => (
                    <Pair under={<Foreign text={description} />}>
                      <b>
                        <Foreign text={name} />
                      </b>
                    </Pair>
                  ),
                },
                {
                  title: "Sections",
                  kind: "wrap",
                  hide: "phone",
                  cell: (row) => <Tags values={row.sections.map(words)} />,
                },
                {
                  title: "Actions",
                  kind: "actions",
                  width: 9,
                  cell: ({ id, type }) => (
                    <>
                      {writes && type === "custom" && (
                        <Button kind="icon" icon="trash" label="Delete" onClick={() => remove(id)} />
                      )}
                      <Button label="Generate" onClick={() => generateReport(id)} />
                    </>
                  ),
                },
              ]}
            />
          )}
        </Loaded>
      </div>
    </Screen>
  );
}
