// Office Open XML (ECMA-376) and OpenDocument.
import { admitFile } from "./budget.ts";
import { textOf } from "./decode.ts";
import { isRemote, readFields } from "./fields.ts";
import { forEachTag } from "./tags.ts";
import type { Visit } from "./visit.ts";

export interface Entry {
  readonly name: string;
  read(): Buffer;
}

const OPEN_XML = "application/vnd.openxmlformats-officedocument";
const FOLDERS = [
  ["word/", `${OPEN_XML}.wordprocessingml.document`],
  ["xl/", `${OPEN_XML}.spreadsheetml.sheet`],
  ["ppt/", `${OPEN_XML}.presentationml.presentation`],
] as const;

/** The relationships whose target is fetched and interpreted when the document opens. */
const FETCHED = /\/(attachedTemplate|oleObject|frame|subDocument|aFChunk)$/i;

/** The media type, if these are the entries of a document. */
export function officeType(entries: readonly Entry[]): string | undefined {
  const mimetype = entries.find(({ name }) => name === "mimetype");
  const declared = mimetype?.read().toString("latin1", 0, 100) ?? "";
  if (/^application\/vnd\.oasis\.opendocument\.[a-z-]+$/.test(declared)) return declared;
  const has = (pattern: RegExp) => entries.some(({ name }) => pattern.test(name));
  if (!has(/^\[Content_Types\]\.xml$|\.rels$|^word\/document\.xml$|^xl\/workbook\.xml$/i)) return undefined;
  return FOLDERS.find(([folder]) => entries.some(({ name }) => name.startsWith(folder)))?.[1] ?? "application/zip";
}

function readRelationships(visit: Visit, xml: string): void {
  forEachTag(xml, true, ({ attributes }) => {
    const type = attributes.get("type") ?? "";
    const target = attributes.get("target") ?? "";
    if (/\/xl(?:Intl)?Macrosheet$/i.test(type)) visit.note("office_macro", "an Excel 4.0 macro sheet");
    if (/\/vbaProject$/i.test(type)) visit.note("office_macro", "a VBA project");
    const fetched = FETCHED.exec(type)?.[1];
    if (fetched && isRemote(target)) visit.note("remote_template", `${fetched} from ${target}`);
    if (fetched || type.endsWith("/hyperlink")) visit.link(target.replace(/^mhtml:/i, ""));
  });
}

/** An instruction may be split over any number of runs. */
function readWordFields(visit: Visit, xml: string): void {
  if (!/instrText|fldSimple/.test(xml)) return;
  let instructions = "";
  forEachTag(xml, true, ({ name, attributes, text }) => {
    if (name === "instrtext") instructions += text;
    else if (name === "fldchar") instructions += "\n";
    else if (name === "fldsimple") instructions += `\n${attributes.get("instr")}\n`;
  });
  readFields(visit, instructions);
}

function readExternalLink(visit: Visit, xml: string): void {
  forEachTag(xml, true, ({ name, attributes }) => {
    if (name === "ddelink") visit.note("office_dde", `${attributes.get("ddeservice")} ${attributes.get("ddetopic")}`);
  });
}

function readOpenDocument(visit: Visit, xml: string): void {
  for (const [tag] of xml.matchAll(/<(?:text|draw):a [^<>]{1,4000}>/g)) {
    forEachTag(tag, true, ({ attributes }) => visit.link(attributes.get("href") ?? ""));
  }
}

const PARTS = [
  [/\.rels$/i, readRelationships],
  [/^word\/(?:document|header|footer|footnotes|endnotes|comments)\d*\.xml$/i, readWordFields],
  [/^xl\/externalLinks\/[^/]*\.xml$/i, readExternalLink],
  [/^content\.xml$/, readOpenDocument],
] as const;

export async function readOffice(visit: Visit, entries: readonly Entry[]): Promise<void> {
  for (const { name, read } of entries) {
    if (/vbaProject\.bin$/i.test(name)) visit.note("office_macro", "a VBA project");
    else if (/^xl\/macrosheets\//i.test(name)) visit.note("office_macro", "an Excel 4.0 macro sheet");
    else if (/^(?:Basic|Scripts)\//.test(name) && !/\/script-l[bc]\.xml$/.test(name)) {
      visit.note("office_macro", `the script ${name}`);
    }
    const readPart = PARTS.find(([pattern]) => pattern.test(name))?.[1];
    if (readPart) {
      if (!admitFile(visit.budget)) return;
      readPart(visit, textOf(read()));
    } else if (!/\.(?:xml|rdf|vml|[ew]mf|odttf)$|^xl\/worksheets\//i.test(name)) {
      // Sheets, styles, drawings and fonts are most of a document's bytes, and hold nothing that runs.
      if (!(await visit.open({ name, content: read(), holder: "document" }))) return;
    }
  }
}
