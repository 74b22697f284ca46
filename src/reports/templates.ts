import { readFileSync } from "node:fs";
import { audit } from "../access/audit.ts";
import { Failure, invalid, notFound } from "../config/failure.ts";
import { packagePath } from "../config/package.ts";
import type { Caller } from "../http/caller.ts";
import { isoTime } from "../http/shapes.ts";
import { validated } from "../http/validate.ts";
import type { Reader } from "../store/connection.ts";
import { db } from "../store/sql.ts";
import type { Transaction } from "../store/writer.ts";
import { reportIds, templateIds } from "./ids.ts";
import type { Job } from "./job.ts";
import type { TemplateRow } from "./tables.ts";
import { type NewTemplate, type Placement, type Template, TemplateFile } from "./template-shapes.ts";
import { themes } from "./themes.ts";
import { type ReportType, reportTypes, type SectionId } from "./vocabulary.ts";

const MAX_TEMPLATES = 1000;

const files = new Map<ReportType, TemplateFile>();

export function templateFile(type: ReportType): TemplateFile {
  const read = () => JSON.parse(readFileSync(packagePath(`reports-templates/${type}.json`), "utf8"));
  const file = files.get(type) ?? validated(TemplateFile, read());
  files.set(type, file);
  return file;
}

function sectionsOf(placements: readonly Placement[]) {
  const ordered = placements.toSorted((a, b) => a.order - b.order);
  return {
    sections: ordered.map((each) => each.id),
    required_sections: ordered.filter((each) => each.required).map((each) => each.id),
  };
}

function standardTemplate(id: ReportType): Template {
  const { name, description, sections, extras, formatting } = templateFile(id);
  const content = { ...sectionsOf(sections), extra_sections: extras };
  return { id, name, description, type: "standard", ...content, formatting, created_at: null };
}

function customTemplate({ id, name, description, sections, format, theme, created_at }: TemplateRow): Template {
  const content = { ...sectionsOf(JSON.parse(sections)), extra_sections: [], formatting: { format, theme } };
  return { id: templateIds.format(id), name, description, type: "custom", ...content, created_at: isoTime(created_at) };
}

const customRows = db.selectFrom("report_templates").selectAll();

export function listTemplates(reader: Reader): Template[] {
  return [...reportTypes.map(standardTemplate), ...reader.all(customRows.orderBy("id")).map(customTemplate)];
}

export const asReportType = (id: string | undefined) => reportTypes.find((type) => type === id);

export function requireTemplate(reader: Reader, id: string): Template {
  const type = asReportType(id);
  if (type) return standardTemplate(type);
  const row = reader.get(customRows.where("id", "=", templateIds.parse(id) ?? 0));
  if (row) return customTemplate(row);
  throw invalid("template_id", id, `must be the id of a custom template, or one of: ${reportTypes.join(", ")}.`);
}

export function createTemplate(tx: Transaction, caller: Caller, given: NewTemplate) {
  const { name, description = "", formatting: { format = "pdf", theme = "default" } = {} } = given;
  const sections = given.sections.map(({ id, order, required = false }, index): Placement => {
    const first = given.sections.findIndex((other) => other.id === id);
    if (first < index) throw invalid(`sections[${index}].id`, id, `repeats sections[${first}].id.`);
    return { id, order: order ?? index + 1, required };
  });
  if (tx.all(db.selectFrom("report_templates").select("id")).length >= MAX_TEMPLATES) {
    throw new Failure("conflict", `There are ${MAX_TEMPLATES} custom templates already. Delete one first.`);
  }
  const row = { name, description, sections: JSON.stringify(sections), format, theme, created_at: Date.now() };
  const template = customTemplate({ ...row, id: tx.insert("report_templates", row) });
  audit(tx, caller, "report_template.created", template.id, { name });
  const unknown = `No theme is called ${theme}, so the default is used. The themes are: ${[...themes.keys()].join(", ")}.`;
  return { ...template, warnings: themes.has(theme) ? [] : [unknown] };
}

export function deleteTemplate(tx: Transaction, caller: Caller, id: string): void {
  if (asReportType(id)) throw new Failure("conflict", `${id} is a standard template, which can't be deleted.`);
  const using = db.selectFrom("reports").select("id").where("template_id", "=", id);
  const user = tx.get(using.where("schedule", "is not", null));
  if (user) {
    const message = `The report ${reportIds.format(user.id)} uses this template. Change or delete that first.`;
    throw new Failure("conflict", message);
  }
  const deleted = tx.run(db.deleteFrom("report_templates").where("id", "=", templateIds.require(id)));
  if (deleted === 0) throw notFound(templateIds.noun, id);
  tx.run(db.updateTable("reports").set({ template_id: "custom" }).where("template_id", "=", id));
  audit(tx, caller, "report_template.deleted", id);
}

/** Sections that a report names are all shown, and so are those that a custom template requires. */
export function layoutOf(type: ReportType, template: Template, named: readonly SectionId[] | null): Job["sections"] {
  const insisted = template.type === "custom" ? template.required_sections : [];
  const sections: Job["sections"] = named
    ? [...new Set([...named, ...insisted])].map((id) => ({ id, required: true }))
    : template.sections.map((id) => ({ id, required: template.required_sections.includes(id) }));
  const extras = [...new Set([...templateFile(type).extras, ...template.extra_sections])];
  const at = sections[0]?.id === "executive_summary" ? 1 : 0;
  return sections.toSpliced(at, 0, ...extras.map((id) => ({ id, required: true })));
}
