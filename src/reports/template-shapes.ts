import Type, { type Static } from "typebox";
import { closed, nullable, oneOf, partial, timestamp } from "../http/shapes.ts";
import { themes } from "./themes.ts";
import { extraIds, formats, sectionIds } from "./vocabulary.ts";

export const name = Type.String({
  maxLength: 200,
  pattern: "\\S",
  "x-expected": "some text",
  example: "Weekly threats",
});
export const description = Type.String({ maxLength: 2000, example: "For the security team's Monday meeting." });
export const warnings = Type.Array(Type.String(), { description: "What will not work as asked.", example: [] });

const placement = {
  id: oneOf(sectionIds),
  order: Type.Integer({ description: "The lowest comes first. By default, its place in the list.", example: 1 }),
  required: Type.Boolean({
    description: "It appears even with nothing to show, and in a report that names other sections.",
    default: false,
  }),
};
const Placement = closed(placement);
export type Placement = Static<typeof Placement>;

const formatting = {
  format: oneOf(formats, { description: "For reports that name none.", default: "pdf" }),
  theme: Type.String({
    maxLength: 40,
    description: `${[...themes.keys()].join(", ")}. Any other looks like the default.`,
    default: "default",
  }),
};

export const NewTemplate = closed(
  {
    name,
    description: Type.Optional(description),
    sections: Type.Array(
      closed({ ...placement, order: Type.Optional(placement.order), required: Type.Optional(placement.required) }),
      { minItems: 1, maxItems: sectionIds.length },
    ),
    formatting: Type.Optional(partial(formatting)),
  },
  { title: "NewReportTemplate" },
);
export type NewTemplate = Static<typeof NewTemplate>;

/** A file in reports-templates/, which is named for its type of report. */
export const TemplateFile = closed(
  {
    $schema: Type.Optional(Type.String()),
    name,
    description,
    period: Type.String({ pattern: "^[1-9]\\d{0,2}[hdw]$", description: "Up to now, when a report names none." }),
    sections: Type.Array(Placement, { minItems: 1 }),
    extras: Type.Array(oneOf(extraIds), { description: "They follow the executive summary." }),
    formatting: closed(formatting),
  },
  { $schema: "http://json-schema.org/draft-07/schema#", title: "A standard report template of Sundew" },
);
export type TemplateFile = Static<typeof TemplateFile>;

export const Template = closed(
  {
    id: Type.String({ description: "A standard template has the name of its type.", example: "daily_digest" }),
    name,
    description,
    type: oneOf(["standard", "custom"]),
    sections: Type.Array(oneOf(sectionIds), { description: "In order." }),
    required_sections: Type.Array(oneOf(sectionIds)),
    extra_sections: Type.Array(oneOf(extraIds), { description: "Those that come with its type of report." }),
    formatting: closed(formatting),
    created_at: nullable(timestamp()),
  },
  { title: "ReportTemplate" },
);
export type Template = Static<typeof Template>;

export const CreatedTemplate = closed({ ...Template.properties, warnings }, { title: "CreatedReportTemplate" });
