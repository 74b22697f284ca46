// The same reports under /v1, with its envelope and its list engine.
import { sql } from "kysely";
import { Failure } from "../config/failure.ts";
import * as column from "../http/list/columns.ts";
import { defineList, listRoute } from "../http/list/list.ts";
import { fileRoute, type Route, route } from "../http/route.ts";
import { download, fileTypes, type Needs, reading, removeReport, saveReport, startReport, writing } from "./calls.ts";
import { reportIds } from "./ids.ts";
import { instanceRows } from "./instances.ts";
import { createReport, presentReport, reportRows, requireReport, runNow } from "./reports.ts";
import { NewReport, Report, RunNow, SavedReport, Started } from "./shapes.ts";
import { formats, reportStatuses, reportTypes } from "./vocabulary.ts";

const columns = {
  id: column.id("id", reportIds),
  name: column.text("name"),
  type: column.choice("type", reportTypes),
  status: column.choice("status", reportStatuses),
  format: column.choice("format", formats),
  template_id: column.text("template_id"),
  scheduled: column.boolean(sql`(schedule is not null)`),
  recipients: column.several("recipients", column.address),
  last_run: column.orNull(column.time("last_run")),
  next_run: column.orNull(column.time("next_run")),
  created_at: column.time("created_at"),
  updated_at: column.time("updated_at"),
};

export function envelopedRoutes(needs: Needs): Route[] {
  const { store } = needs;
  return [
    listRoute({
      ...reading,
      id: "pageReports",
      path: "/v1/reports",
      summary: "List reports, with filters",
      description: "The same reports as `/api/v1/reports`.",
      store,
      list: defineList({
        table: "reports",
        shape: Report,
        columns,
        rows: reportRows,
        present: (row) => presentReport(store, row),
      }),
    }),
    route({
      ...writing,
      id: "addReport",
      method: "post",
      path: "/v1/reports",
      summary: "Schedule a report",
      description: "As `POST /api/v1/reports` does.",
      status: 201,
      body: NewReport,
      response: SavedReport,
      handler: ({ caller, body }) => saveReport(needs, (tx) => createReport(tx, caller, body)),
    }),
    route({
      ...reading,
      id: "readReport",
      method: "get",
      path: "/v1/reports/{id}",
      summary: "Get a report",
      description: "A scheduled one, or one made on demand.",
      response: Report,
      handler: ({ params }) => presentReport(store, requireReport(store, params.id)),
    }),
    route({
      ...writing,
      id: "removeReport",
      method: "delete",
      path: "/v1/reports/{id}",
      summary: "Delete a report",
      description: "With its instances and their files.",
      handler: ({ caller, params }) => removeReport(needs, caller, params.id),
    }),
    route({
      ...reading,
      id: "runReport",
      method: "post",
      path: "/v1/reports/{id}/generate",
      summary: "Run a report now",
      description:
        "A scheduled report covers a day, a week or a month up to now, and `next_run` stays as it is. Its recipients are mailed if the caller has `reports:write`, unless `delivery.method` is `download`.",
      status: 201,
      body: RunNow,
      response: Started,
      errors: [503],
      handler: ({ caller, params, body }) => startReport(needs, (tx) => runNow(tx, caller, params.id, body.delivery)),
    }),
    fileRoute({
      ...reading,
      id: "downloadReport",
      method: "get",
      path: "/v1/reports/{id}/download",
      summary: "Download a report's newest file",
      description: "That of its newest completed instance.",
      contentTypes: fileTypes,
      handler({ caller, params }) {
        const { id } = requireReport(store, params.id);
        const completed = instanceRows.where("report_id", "=", id).where("status", "=", "completed");
        const row = store.get(completed.orderBy("id", "desc"));
        if (!row) throw new Failure("not_found", `${params.id} has no completed instance yet.`);
        return download(needs, caller, row);
      },
    }),
  ];
}
