import Type from "typebox";
import { fileRoute, type Route, route } from "../http/route.ts";
import { closed, idOf, oneOf, partial } from "../http/shapes.ts";
import { db } from "../store/sql.ts";
import { download, fileTypes, type Needs, reading, removeReport, saveReport, startReport, writing } from "./calls.ts";
import { reportIds } from "./ids.ts";
import { instanceRows, presentInstance, requireInstance } from "./instances.ts";
import {
  createReport,
  generateOnDemand,
  presentReport,
  reportRows,
  requireReport,
  setStatus,
  updateReport,
} from "./reports.ts";
import { Instance, NewReport, OnDemand, Report, ReportChanges, SavedReport, Started } from "./shapes.ts";
import { CreatedTemplate, NewTemplate, Template } from "./template-shapes.ts";
import { createTemplate, deleteTemplate, listTemplates } from "./templates.ts";
import { instanceStatuses, reportStatuses, reportTypes } from "./vocabulary.ts";

const DEFAULT_LIMIT = 50;

const paging = {
  limit: Type.Integer({ minimum: 1, maximum: 1000, default: DEFAULT_LIMIT, description: "The most to list." }),
  offset: Type.Integer({ minimum: 0, maximum: 2 ** 31, default: 0, description: "How many to skip." }),
};
const total = Type.Integer({ description: "How many match, on all pages.", example: 1 });
const counted = db.fn.countAll<number>().as("total");
const Deleted = closed({
  id: Type.String({ example: reportIds.format(42) }),
  deleted: Type.Boolean({ example: true }),
});

export function reportRoutes(needs: Needs): Route[] {
  const { store } = needs;
  return [
    route({
      ...reading,
      id: "listReports",
      method: "get",
      path: "/api/v1/reports",
      summary: "List reports",
      description: "Scheduled ones and those made on demand, the newest first.",
      query: partial({
        ...paging,
        type: oneOf(reportTypes, { description: "Only this type." }),
        status: oneOf(reportStatuses, { description: "Only this status." }),
        scheduled: Type.Boolean({ description: "Only those with a schedule, or only those without." }),
      }),
      response: closed({ total, reports: Type.Array(Report) }),
      async handler({ query: { limit = DEFAULT_LIMIT, offset = 0, scheduled, ...equal } }) {
        const matching = reportRows
          .where((eb) => eb.and(equal))
          .$if(scheduled !== undefined, (rows) => rows.where("schedule", scheduled ? "is not" : "is", null));
        const [rows, [count]] = await store.readTogether([
          matching.orderBy("id", "desc").limit(limit).offset(offset),
          matching.clearSelect().select(counted),
        ]);
        return { total: count?.total ?? 0, reports: rows.map((row) => presentReport(store, row)) };
      },
    }),
    route({
      ...writing,
      id: "createReport",
      method: "post",
      path: "/api/v1/reports",
      summary: "Schedule a report",
      description:
        "Each run covers the whole days since the date of the run before, in the schedule's time zone, and is mailed to the recipients with honeypot addresses masked.",
      status: 201,
      body: NewReport,
      response: SavedReport,
      handler: ({ caller, body }) => saveReport(needs, (tx) => createReport(tx, caller, body)),
    }),
    route({
      ...reading,
      id: "generateReport",
      method: "post",
      path: "/api/v1/reports/generate",
      summary: "Generate a report now",
      description:
        "Ask for the report or its instances until it is completed. Campaigns, leaks, files and indicators are in it only if the caller has `emails:read`.",
      status: 201,
      body: OnDemand,
      response: Started,
      errors: [503],
      handler: ({ caller, body }) => startReport(needs, (tx) => generateOnDemand(tx, caller, body)),
    }),
    route({
      ...reading,
      id: "getReport",
      method: "get",
      path: "/api/v1/reports/{report_id}",
      summary: "Get a report",
      description: "A scheduled one, or one made on demand.",
      response: Report,
      handler: ({ params }) => presentReport(store, requireReport(store, params.report_id)),
    }),
    route({
      ...writing,
      id: "updateReport",
      method: "put",
      path: "/api/v1/reports/{report_id}",
      summary: "Change a scheduled report",
      description: "Fields that are left out stay as they are. From now on it shows no more than this caller may see.",
      body: ReportChanges,
      response: SavedReport,
      errors: [409],
      handler: ({ caller, params, body }) =>
        saveReport(needs, (tx) => updateReport(tx, caller, params.report_id, body)),
    }),
    route({
      ...writing,
      id: "deleteReport",
      method: "delete",
      path: "/api/v1/reports/{report_id}",
      summary: "Delete a report",
      description: "With its instances and their files.",
      response: Deleted,
      async handler({ caller, params }) {
        await removeReport(needs, caller, params.report_id);
        return { id: params.report_id, deleted: true };
      },
    }),
    route({
      ...writing,
      id: "pauseReport",
      method: "put",
      path: "/api/v1/reports/{report_id}/pause",
      summary: "Pause a scheduled report",
      description: "It does not run until it is resumed.",
      response: Report,
      errors: [409],
      handler: ({ caller, params }) => store.write((tx) => setStatus(tx, caller, params.report_id, "paused")),
    }),
    route({
      ...writing,
      id: "resumeReport",
      method: "put",
      path: "/api/v1/reports/{report_id}/resume",
      summary: "Resume a paused report",
      description: "Runs that fell while it was paused are not made up.",
      response: Report,
      errors: [409],
      handler: ({ caller, params }) => store.write((tx) => setStatus(tx, caller, params.report_id, "active")),
    }),
    route({
      ...reading,
      id: "listReportInstances",
      method: "get",
      path: "/api/v1/reports/{report_id}/instances",
      summary: "List a report's runs",
      description: "The newest first, each with the outcome of its delivery.",
      query: partial({ ...paging, status: oneOf(instanceStatuses, { description: "Only this status." }) }),
      response: closed({ report_id: idOf(reportIds), total, instances: Type.Array(Instance) }),
      async handler({ caller, params: { report_id }, query: { limit = DEFAULT_LIMIT, offset = 0, ...equal } }) {
        const { id } = requireReport(store, report_id);
        const matching = instanceRows.where((eb) => eb.and({ report_id: id, ...equal }));
        const [rows, [count]] = await store.readTogether([
          matching.orderBy("id", "desc").limit(limit).offset(offset),
          matching.clearSelect().select(counted),
        ]);
        const hasRelay = needs.settings.outbound.smtp_url !== null;
        const instances = rows.map((row) => presentInstance(row, caller, needs.publicUrl(), hasRelay));
        return { report_id, total: count?.total ?? 0, instances };
      },
    }),
    fileRoute({
      ...reading,
      id: "downloadReportInstance",
      method: "get",
      path: "/api/v1/reports/instances/{instance_id}/download",
      summary: "Download a generated report",
      description: "A caller who may see less than its author gets an edition with only what `reports:read` allows.",
      contentTypes: fileTypes,
      errors: [409],
      handler: ({ caller, params }) => download(needs, caller, requireInstance(store, params.instance_id)),
    }),
    ...templateRoutes(needs),
  ];
}

function templateRoutes({ store }: Needs): Route[] {
  return [
    route({
      ...reading,
      id: "listReportTemplates",
      method: "get",
      path: "/api/v1/reports/templates",
      summary: "List report templates",
      description: "The standard one of each type, then the custom ones.",
      response: closed({ templates: Type.Array(Template) }),
      handler: () => ({ templates: listTemplates(store) }),
    }),
    route({
      ...writing,
      id: "createReportTemplate",
      method: "post",
      path: "/api/v1/reports/templates",
      summary: "Create a report template",
      description: "A report uses it by naming its id as `template_id`.",
      status: 201,
      body: NewTemplate,
      response: CreatedTemplate,
      errors: [409],
      handler: ({ caller, body }) => store.write((tx) => createTemplate(tx, caller, body)),
    }),
    route({
      ...writing,
      id: "deleteReportTemplate",
      method: "delete",
      path: "/api/v1/reports/templates/{template_id}",
      summary: "Delete a custom template",
      description: "Not while a scheduled report uses it.",
      response: Deleted,
      errors: [409],
      async handler({ caller, params }) {
        await store.write((tx) => deleteTemplate(tx, caller, params.template_id));
        return { id: params.template_id, deleted: true };
      },
    }),
  ];
}
