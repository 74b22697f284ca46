// Scripts and shortcuts. They are plain text with no signature, so they are known by what they say or by their name.
import { textOf } from "./decode.ts";
import { isRemote } from "./fields.ts";
import { extensionOf, runsAs } from "./names.ts";
import type { Visit } from "./visit.ts";

const MAX_SEARCHED = 2 ** 20;

/** Commands that fetch or start a program. These count wherever they are. */
const COMMANDS = [
  /(?:CreateObject|ActiveXObject)\s{0,9}\(\s{0,9}["'](?:WScript\.Shell|Shell\.Application|ADODB\.Stream)/i,
  /\bpowershell(?:\.exe)?"?\s[^\n]{0,200}?-(?:e|ec|enc|encodedcommand|w(?:indowstyle)?\s+hidden)\s/i,
  /Net\.WebClient\)?\s?\.\s?Download(?:String|File|Data)|\b(?:iex|Invoke-Expression)\s?\(\s?(?:New-Object|iwr|irm|Invoke-|\[)/i,
  /\b(?:mshta(?:\.exe)?\s+"?(?:https?|vbscript|javascript):|certutil(?:\.exe)?\s+[-/](?:urlcache|decode)|bitsadmin(?:\.exe)?\s+\/transfer)/i,
  /<hta:application|<script[^<>]{1,99}vbscript|^#@~\^/i,
];

/** Openings of scripts that are ordinary within a project. */
const OPENING = /^(?:@echo\s+off|#! ?\/(?:usr\/)?bin\/(?:env )?(?:ba|z|da)?sh\b|Windows Registry Editor|REGEDIT4)/i;

const SHORTCUT =
  /^(?:\[Shell\]\s[\s\S]{0,200}IconFile|\[Desktop Entry\]\s[\s\S]{0,2000}\nExec=|WEB\s+1\s+https?:|ID;P[\s\S]{0,2000};EEXEC)|<(?:libraryDescription|searchConnectorDescription|DeepLink)\b|^full address:s:/im;

/** A spreadsheet cell that starts a program through DDE. */
const FORMULA = /(?:^|[,;\t])"?[=+@-][^\n|,;]{0,60}?\b(?:cmd|powershell|mshta|msexcel)(?:\.exe)?\|[^\n]{0,80}/im;

/** Macros in Word's single-file formats: Word 2003 XML, Flat OPC and MHTML. */
const FLAT_MACRO = /macrosPresent="yes"|contentType="application\/vnd\.ms-office\.vbaProject"|[\n>]QWN0aXZlTWltZQ/;

/** Text about code is not code. */
const isProse = (name: string, text: string) =>
  /^(?:md|rst|patch|diff|log|json)$/.test(extensionOf(name)) || /^(?:From [\da-f]{40} |diff -|Index: |--- )/.test(text);

export function commandIn(text: string): string | undefined {
  return COMMANDS.map((pattern) => pattern.exec(text)?.[0]).find(Boolean);
}

export function noteFlatMacro(visit: Visit): void {
  if (FLAT_MACRO.test(visit.content.toString("latin1"))) visit.note("office_macro", "a VBA project");
}

function readInternetShortcut(visit: Visit, text: string): void {
  for (const [, key = "", value = ""] of text.matchAll(/^(URL|IconFile|WorkingDirectory)=(.{1,4000})/gim)) {
    const isUrl = key.toUpperCase() === "URL";
    const web = /^https?:/i.test(value);
    if (isUrl && web) visit.link(value);
    // A file on a share is run, and a share named for the icon is sent the user's credentials.
    const fetchesProgram = web && /\.(?:exe|scr|msi|hta|vbs|js|bat|cmd|lnk|cpl|jar)$/i.test(value.trim());
    if (isUrl ? !web || fetchesProgram : !web && isRemote(value)) visit.note("shortcut", `${key}=${value}`);
  }
}

export function readText(visit: Visit): void {
  const { name, content, holder } = visit;
  const text = textOf(content.subarray(0, MAX_SEARCHED)).trimStart();
  if (isProse(name, text) && runsAs(name) === null) return;
  if (/^\[InternetShortcut\]/im.test(text)) readInternetShortcut(visit, text);
  const command = commandIn(text);
  if (command) visit.note("script", command);
  if (holder === "project") return;
  const opening = OPENING.exec(text)?.[0];
  if (opening) visit.note("script", opening);
  if (SHORTCUT.test(text.slice(0, 8192))) visit.note("shortcut", "it tells the system what to open or connect to");
  const formula = FORMULA.exec(text)?.[0];
  if (formula) visit.note("office_dde", formula);
  if (text.startsWith("<?xml")) noteFlatMacro(visit);
}
