import Type, { type Static } from "typebox";
import { emailAddress } from "../access/user-shapes.ts";
import { Filters } from "../analytics/filter.ts";
import { closed, idOf, nullable, oneOf, partial, timestamp } from "../http/shapes.ts";
import { instanceIds, reportIds } from "./ids.ts";
import { NewSchedule, Schedule } from "./schedule.ts";
import { description, name, warnings } from "./template-shapes.ts";
import { deliveryStatuses, formats, instanceStatuses, reportStatuses, reportTypes, sectionIds } from "./vocabulary.ts";

const MAX_RECIPIENTS = 50;

const type = oneOf(reportTypes, { example: "weekly_summary" });
const format = oneOf(formats, { description: "By default, the template's.", example: "pdf" });
const template_id = Type.String({
  description: "By default, the standard one of the type.",
  example: "weekly_summary",
});
const sections = Type.Array(oneOf(sectionIds), {
  maxItems: 100,
  description: "In order. When there are none, the template's.",
  example: ["executive_summary", "top_threats", "recommendations"],
});

const named = closed({
  email: emailAddress,
  name: Type.Optional(Type.String({ maxLength: 200, example: "Security" })),
});
export type Recipient = string | Static<typeof named>;

/** Either form is taken. Errors speak of the first. */
const recipients = (...forms: object[]) =>
  Type.Array(Type.Unsafe<Recipient>({ anyOf: forms }), { maxItems: MAX_RECIPIENTS });

const content = { description, format, template_id, sections, filters: Filters };

export const NewReport = closed(
  {
    name,
    type: Type.Optional(
      oneOf(reportTypes, { description: "Required without `template_id`.", example: "weekly_summary" }),
    ),
    schedule: NewSchedule,
    ...partial({ ...content, recipients: recipients(named, emailAddress) }).properties,
  },
  {
    title: "NewReport",
    example: {
      name: "Weekly summary",
      type: "weekly_summary",
      schedule: { frequency: "weekly", day: "monday", time: "09:00", timezone: "UTC" },
    },
  },
);
export type NewReport = Static<typeof NewReport>;

export const ReportChanges = partial(
  { name, schedule: NewSchedule, ...content, recipients: recipients(emailAddress, named) },
  { title: "ReportChanges", example: { recipients: ["security@example.org"], format: "xlsx" } },
);
export type ReportChanges = Static<typeof ReportChanges>;

const method = oneOf(["download", "email"], { example: "download" });

const NewDelivery = partial(
  { method, recipients: recipients(emailAddress, named) },
  {
    description: "`email` needs `reports:write`, and goes to `recipients` or else to the key's owner.",
    example: { method: "download" },
  },
);
export type NewDelivery = Static<typeof NewDelivery>;

export const OnDemand = partial(
  {
    type: oneOf(reportTypes, { description: "Required without `template_id`." }),
    name,
    period: closed(
      { start: Type.String({ example: "2027-01-01" }), end: Type.String({ example: "2027-01-31" }) },
      {
        description:
          "ISO 8601. Both ends count, a bare date with its whole day. By default, the type's period up to now.",
      },
    ),
    timezone: Type.String({ maxLength: 64, description: "For bare dates and the times shown.", default: "UTC" }),
    ...content,
    delivery: NewDelivery,
  },
  { title: "OnDemandReport", example: { type: "monthly_analysis", format: "pdf" } },
);
export type OnDemand = Static<typeof OnDemand>;

export const RunNow = partial({ delivery: NewDelivery }, { example: {} });

const period = closed({ start: timestamp(), end: timestamp("The last moment that is counted.") });
const addresses = (description: string) =>
  Type.Array(Type.String(), { description, example: ["security@example.org"] });

export const Report = closed(
  {
    id: idOf(reportIds),
    name,
    description,
    type,
    status: oneOf(reportStatuses, {
      description: "A scheduled report is active or paused. Others follow their newest instance.",
    }),
    schedule: nullable(closed(Schedule.properties, { description: "Null for a report made on demand." })),
    period: nullable(period),
    format,
    template_id,
    sections: Type.Array(oneOf(sectionIds), { description: "Its own, or else the template's." }),
    filters: Filters,
    recipients: addresses("They are mailed each scheduled run."),
    last_run: nullable(timestamp()),
    next_run: nullable(timestamp("Null while it is paused.")),
    created_at: timestamp(),
    updated_at: timestamp(),
  },
  { title: "Report" },
);
export type Report = Static<typeof Report>;

export const SavedReport = closed({ ...Report.properties, warnings }, { title: "SavedReport" });

export const Started = closed(
  {
    report_id: idOf(reportIds),
    instance_id: idOf(instanceIds),
    status: oneOf(["generating"]),
    estimated_completion: timestamp(),
    warnings,
  },
  { title: "StartedReport" },
);

export const Instance = closed(
  {
    instance_id: idOf(instanceIds),
    report_id: idOf(reportIds),
    status: oneOf(instanceStatuses, { example: "completed" }),
    error: nullable(Type.String({ description: "Why it failed." })),
    generated_at: timestamp("While it is generating, when it was asked for."),
    period,
    format,
    size: Type.Integer({ description: "In bytes; 0 until it is completed.", example: 84_210 }),
    download_url: Type.String({
      format: "uri",
      example: "https://sundew.example.org/api/v1/reports/instances/inst_0000000042/download",
    }),
    delivery: closed({
      method,
      status: nullable(oneOf(deliveryStatuses, { description: "Null for a download. `sent` needs every recipient." })),
      recipients: addresses("Whom it is for."),
      undelivered: addresses("Those for whom the relay has not taken it."),
      attempts: Type.Integer({ example: 1 }),
      next_attempt_at: nullable(timestamp()),
      sent_at: nullable(timestamp()),
      error: nullable(Type.String({ description: "Why it waits, or why it failed." })),
    }),
  },
  { title: "ReportInstance" },
);
export type Instance = Static<typeof Instance>;
