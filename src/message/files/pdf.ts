// What a PDF does: its actions (ISO 32000-1 §12.6), attached files and links.
import { outOfTime } from "./budget.ts";
import { textOf } from "./decode.ts";
import { isRemote } from "./fields.ts";
import { isDocumentName } from "./names.ts";
import { openPdf, type PdfDocument } from "./pdf-document.ts";
import { readPictures } from "./pdf-pictures.ts";
import type { Dictionary, Value } from "./pdf-syntax.ts";
import type { Visit } from "./visit.ts";

const MAX_SCRIPT = 100_000;

/** The actions that name another file. */
const ON_FILES = /^(?:Launch|GoTo[RE]|ImportData|SubmitForm)$/;

/** What ordinary forms and tickets run: Acrobat's own formatting and sums, and the print dialogue. */
const STOCK_CALL =
  /\b(?:AF(?:Date|Time|Number|Percent|Special|Simple|Range)_\w{1,20}|(?:this\.)?print)\((?:"[^"\\]{0,200}"|'[^'\\]{0,200}'|new Array ?\([^()]{0,2000}\)|[^()"']){0,400}\)/g;

/** The check for a recent viewer that Adobe's tools put into forms. */
const VIEWER_CHECK = /^\s*if ?\(typeof\((?:this\.ADBE|ADBE\.\w+|xfa_installed)\) ?== ?"undefined"/;
const RISKY_CALL = /\b(?:eval|unescape|fromCharCode|exportDataObject|submitForm)\b/;

function isStockScript(script: string): boolean {
  if (VIEWER_CHECK.test(script)) return !RISKY_CALL.test(script) && !/https?:\/\/(?![\w.]*\.adobe\.com\/)/.test(script);
  return /^[\s;]*$/.test(script.replace(STOCK_CALL, ""));
}

const isNoise = (text: string) => text.includes("\ufffd");

const textAt = (pdf: PdfDocument, value: Value | undefined) =>
  textOf(pdf.bytes(value)?.subarray(0, MAX_SCRIPT) ?? Buffer.alloc(0));

/** A file specification is a string, or a dictionary that holds one. */
function fileOf(pdf: PdfDocument, value: Value): string {
  return textAt(pdf, pdf.get(value, "UF") ?? pdf.get(value, "F") ?? value);
}

function readScript(visit: Visit, pdf: PdfDocument, value: Value | undefined): void {
  const source = pdf.bytes(value);
  const script = source && textOf(source.subarray(0, MAX_SCRIPT));
  if (script !== null && (isStockScript(script) || (pdf.locked && isNoise(script)))) return;
  visit.note("pdf_script", script?.slice(0, 100) ?? "an unreadable script");
}

function readFileAction(visit: Visit, pdf: PdfDocument, action: Dictionary, kind: string): void {
  const target = fileOf(pdf, pdf.get(pdf.get(action, "Win"), "F") ?? pdf.get(action, "F"));
  if (pdf.locked && isNoise(target)) return;
  visit.link(target);
  const share = isRemote(target) && !/^https?:/i.test(target);
  // Word and LaTeX write a link to a neighbouring document as a Launch.
  if (share || (kind === "Launch" && !isDocumentName(target))) visit.note("pdf_action", `${kind} ${target}`);
}

/** Actions that need no click: those on opening the document or a page. */
function readAutomatic(visit: Visit, pdf: PdfDocument, holder: Dictionary): void {
  const { get } = pdf;
  for (const action of [get(holder, "OpenAction"), ...["O", "PO", "PV"].map((key) => get(get(holder, "AA"), key))]) {
    const kind = get(action, "S");
    if (typeof kind !== "string" || !(kind === "URI" || ON_FILES.test(kind))) continue;
    visit.note("pdf_action", `${kind} on opening ${fileOf(pdf, get(action, "URI") ?? get(action, "F"))}`);
  }
}

export async function readPdf(visit: Visit): Promise<void> {
  const pdf = openPdf(visit);
  const opened = new Set<Value>([null]);
  const openFile = async (name: string, stream: Value) => {
    if (opened.has(stream) || visit.budget.files < 0) return;
    opened.add(stream);
    await visit.open({ name, content: pdf.bytes(stream), holder: "document" });
  };
  for (const dictionary of pdf.dictionaries) {
    const kind = pdf.get(dictionary, "S");
    if (dictionary.has("URI")) visit.link(textAt(pdf, dictionary.get("URI")));
    // Out of time, every script would look unreadable.
    if (dictionary.has("JS") && !outOfTime(visit.budget)) readScript(visit, pdf, dictionary.get("JS"));
    if (typeof kind === "string" && ON_FILES.test(kind)) readFileAction(visit, pdf, dictionary, kind);
    if (dictionary.has("OpenAction") || dictionary.has("AA")) readAutomatic(visit, pdf, dictionary);
    if (!dictionary.has("EF")) continue;
    const files = dictionary.get("EF");
    await openFile(fileOf(pdf, dictionary), pdf.get(files, "F") ?? pdf.get(files, "UF"));
  }
  for (const stream of pdf.dictionaries.filter((each) => each.get("Type") === "EmbeddedFile"))
    await openFile("", stream);
  // Banks lock statements and explain the password in the message, so here that explanation counts for nothing.
  if (pdf.locked) visit.note("encrypted_document", "it needs a password");
  else await readPictures(visit, pdf);
}
