// What compound files hold: Word, Excel and PowerPoint 97-2003, VBA projects, embedded objects, Outlook items, installers.
import { outOfTime } from "./budget.ts";
import { openCompoundFile, type Stream } from "./compound-file.ts";
import { stringsOf } from "./decode.ts";
import { noteEncrypted } from "./encrypted.ts";
import { isRemote, readFields } from "./fields.ts";
import { readMapiBody } from "./mapi.ts";
import { autorunIn, sourceOf } from "./vba.ts";
import type { Visit } from "./visit.ts";

const INSTALLER = /^(?:82|84|86)100c0000000000c000000000000046$/;

const MAX_TABLE = 4 * 2 ** 20;

const TYPES = [
  [/^WordDocument$/i, "application/msword"],
  [/^(?:Work)?book$/i, "application/vnd.ms-excel"],
  [/^PowerPoint Document$/i, "application/vnd.ms-powerpoint"],
  [/^__properties_version/, "application/vnd.ms-outlook"],
] as const;

/** The record header of MS-PPT's VBAInfoAtom. */
const VBA_INFO = Buffer.from("020000040c000000", "hex");
/** The class id of a URL moniker (MS-OSHARED §2.3.7.6), which a length and the URL follow. */
const URL_MONIKER = Buffer.from("e0c9ea79f9bace118c8200aa004ba90b", "hex");

const BIFF = { filePass: 0x002f, boundSheet: 0x0085, hyperlink: 0x01b8 };

function monikerIn(data: Buffer): string {
  const at = data.indexOf(URL_MONIKER);
  return at < 0 ? "" : (data.toString("utf16le", at + 20, at + 8020).split("\0")[0] ?? "");
}

function readWorkbook(visit: Visit, book: Buffer): void {
  for (let at = 0; at + 4 <= book.length; at += 4 + book.readUInt16LE(at + 2)) {
    const type = book.readUInt16LE(at);
    if (type === BIFF.filePass) {
      noteEncrypted(visit, "encrypted_document");
      return;
    }
    if (type === BIFF.boundSheet && book[at + 9] === 1) visit.note("office_macro", "an Excel 4.0 macro sheet");
    if (type === BIFF.hyperlink) visit.link(monikerIn(book.subarray(at, at + 4 + book.readUInt16LE(at + 2))));
  }
}

/** The file in an object of the Packager: a label, a path, a temporary path, then the bytes. */
export async function readPackaged(visit: Visit, native: Buffer): Promise<void> {
  const labelEnd = native.indexOf(0, 6);
  const pathEnd = native.indexOf(0, labelEnd + 1);
  if (native[4] !== 2 || labelEnd < 0 || pathEnd < 0 || pathEnd + 9 > native.length) return;
  const sizeAt = pathEnd + 9 + native.readUInt32LE(pathEnd + 5);
  if (sizeAt + 4 > native.length) return;
  const name = native.toString("latin1", labelEnd + 1, pathEnd) || native.toString("latin1", 6, labelEnd);
  const content = native.subarray(sizeAt + 4, sizeAt + 4 + native.readUInt32LE(sizeAt));
  await visit.open({ name, content, holder: "document" });
}

async function readStream(visit: Visit, { folder, name, read }: Stream, byPath: Map<string, Stream>): Promise<void> {
  const [, property = "", type] = /^__substg1\.0_([\da-f]{4})([\da-f]{4})$/.exec(name.toLowerCase()) ?? [];
  if (property === "3701") {
    const named = (tag: string, encoding: BufferEncoding) =>
      byPath.get(`${folder}__substg1.0_${tag}`)?.read().toString(encoding);
    const filename = named("3707001F", "utf16le") ?? named("3707001E", "latin1") ?? named("3704001F", "utf16le");
    await visit.open({ name: filename ?? "", content: read(), holder: "message" });
  } else if (property) readMapiBody(visit, Number.parseInt(property, 16), type === "001f", read);

  switch (name.toLowerCase()) {
    case "worddocument":
      // MS-DOC §2.5.2: fEncrypted.
      if ((read()[11] ?? 0) & 1) return noteEncrypted(visit, "encrypted_document");
      return readFields(visit, stringsOf(read()));
    case "0table":
    case "1table": {
      const template = /https?:\/\/[!-~]{1,300}?\.dot[mx]?\b/i.exec(stringsOf(read().subarray(0, MAX_TABLE)))?.[0];
      if (template && isRemote(template)) visit.note("remote_template", `attachedTemplate from ${template}`);
      return;
    }
    case "workbook":
    case "book":
      return readWorkbook(visit, read());
    case "powerpoint document": {
      const at = read().indexOf(VBA_INFO);
      if (at >= 0 && read()[at + 12] === 1) visit.note("office_macro", "a VBA project");
      return;
    }
    case "encryptedpackage":
      return noteEncrypted(visit, "encrypted_document");
    case "\x01ole":
      if (isRemote(monikerIn(read()))) visit.note("remote_template", `oleObject from ${monikerIn(read())}`);
      return;
    case "\x01ole10native":
      return readPackaged(visit, read());
    case "package":
    case "contents":
      await visit.open({ name, content: read(), holder: "document" });
  }
}

export async function readOle(visit: Visit): Promise<string | undefined> {
  const { budget, content } = visit;
  const { classId, streams } = openCompoundFile(content, () => budget.limitsHit.add("number of files"));
  if (INSTALLER.test(classId)) {
    visit.note("executable", "a Windows installer");
    return "application/x-msi";
  }
  const project = streams.filter(({ folder, name }) => /(?:^|\/)VBA\/$/i.test(folder) || /^_VBA_PROJECT/i.test(name));
  if (project.length > 0) {
    visit.note("office_macro", "a VBA project");
    const autorun = autorunIn(project.slice(0, 64).reduce((source, { read }) => source + sourceOf(read()), ""));
    if (autorun) visit.note("macro_autorun", autorun);
  }
  const byPath = new Map(streams.map((stream) => [stream.folder + stream.name, stream]));
  for (const stream of streams) {
    if (outOfTime(budget)) break;
    await readStream(visit, stream, byPath);
  }
  return TYPES.find(([pattern]) => streams.some(({ folder, name }) => folder === "" && pattern.test(name)))?.[1];
}
