// What a file's name says. It matters in two ways only: it can deceive a reader, and it decides what Windows will run.
import type { TraitKind } from "../files.ts";

const setOf = (words: string) => new Set(words.split(/\s+/));

const PROGRAMS = setOf("exe scr pif com cpl dll msi msp msix appx xll wll jar apk chm ocx");
const SCRIPTS = setOf("js jse vbs vbe wsf wsh wsc sct hta ps1 psm1 bat cmd reg msc command applescript scpt");
const SHORTCUTS = setOf("lnk scf iqy slk rdp library-ms search-ms searchconnector-ms settingcontent-ms appref-ms");
const PAGES = setOf("htm html shtml shtm xhtml xht svg svgz");
const CARRIERS = setOf("iso img vhd vhdx one url");
const DOCUMENTS = setOf("pdf doc docx xls xlsx ppt pptx rtf txt csv odt ods jpg jpeg png gif bmp tif tiff mp3 mp4 wav");
const SOURCES = setOf("c h cc cpp cs go rs java kt py rb php ts tsx jsx css scss gradle toml md");

/** Windows drops trailing dots and spaces, and invisible characters are not seen by anyone. */
function partsOf(name: string): string[] {
  const base = name.slice(Math.max(name.lastIndexOf("/"), name.lastIndexOf("\\")) + 1).slice(-1000);
  const parts = base
    .replace(/[\p{Cf}\p{Cc}]/gu, "")
    .toLowerCase()
    .split(".")
    .map((part) => part.trim());
  return parts.slice(0, parts.findLastIndex((part) => part !== "") + 1);
}

export function extensionOf(name: string): string {
  return partsOf(name).slice(1).at(-1) ?? "";
}

export const isPageName = (name: string) => PAGES.has(extensionOf(name));
export const isDocumentName = (name: string) => DOCUMENTS.has(extensionOf(name));

/** What a double click on a file of this name would start. */
export function runsAs(name: string): "executable" | "script" | "shortcut" | null {
  const extension = extensionOf(name);
  if (PROGRAMS.has(extension)) return "executable";
  if (SCRIPTS.has(extension)) return "script";
  return SHORTCUTS.has(extension) ? "shortcut" : null;
}

/** Whether these are the files of a program's source or of a web site. */
export function isProject(names: readonly string[]): boolean {
  const isSource = (name: string) => SOURCES.has(extensionOf(name)) || /(?:^|\/)package\.json$/.test(name);
  return names.length >= 3 && names.some(isSource);
}

/** How a name misleads, if it does. */
export function deceptionOf(name: string): [TraitKind, string] | null {
  // Names in Arabic and Hebrew carry marks and embeddings, but have no need of the override.
  if (name.includes("\u202e")) return ["reversed_name", `the name is shown reversed; it ends in .${extensionOf(name)}`];
  const parts = partsOf(name).filter((part) => part !== "");
  const real = parts.at(-1) ?? "";
  const shown = parts.length > 2 ? /^[a-z\d]*/.exec(parts.at(-2) ?? "")?.[0] : undefined;
  if (shown === undefined || !DOCUMENTS.has(shown)) return null;
  const detail = `a .${real} file that is named like a .${shown} file`;
  if (runsAs(name) !== null || CARRIERS.has(real)) return ["double_extension", detail];
  return PAGES.has(real) ? ["disguised_page", detail] : null;
}

/** A name fit to be shown: short, with the characters that would reorder or hide its neighbours spelled out. */
export function printable(name: string): string {
  const short = name.length > 120 ? `${name.slice(0, 60)}…${name.slice(-59)}` : name;
  return short
    .toWellFormed()
    .replace(/[\p{Cf}\p{Cc}]/gu, (char) => `<U+${char.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}>`);
}
