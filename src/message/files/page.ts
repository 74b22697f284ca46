// Attached HTML and SVG. A browser opens them from the disk, with their scripts and past every web filter.
import { linksInText } from "../links.ts";
import { outOfTime } from "./budget.ts";
import { textOf } from "./decode.ts";
import { imagesWithin } from "./image.ts";
import { typeOf } from "./signatures.ts";
import { forEachTag } from "./tags.ts";
import { commandIn } from "./text.ts";
import type { Visit } from "./visit.ts";

const MAX_LENGTH = 16 * 2 ** 20;
/** More code than this is a library, as in an exported chart. Libraries do everything that the patterns below look for. */
const MAX_OWN_CODE = 60_000;
const MAX_PAYLOADS = 8;

const ENCODED = /[A-Za-z0-9+/]{24}[A-Za-z0-9+/]*/g;
const DECODES = /\b(?:atob|unescape|decodeURIComponent|fromCharCode|charCodeAt|Uint8Array|CryptoJS)\b|;base64,/;
const MAKES_FILE = /\bnew\s+(?:Blob|File)\b|createObjectURL|data:application\//;
const SAVES_FILE = /msSave(?:OrOpen)?Blob|\.download\b|["']download["']|\bsaveAs\(|\bdownload=/;
const RUNS_DECODED =
  /\b(?:document\.write(?:ln)?|eval|Function|(?:inner|outer)HTML\s?=|location(?:\.href)?\s?=|location\.(?:replace|assign))\s?\(?\s?(?:window\.)?(?:atob|unescape|decodeURIComponent|String\.fromCharCode)\b|\b_0x[\da-f]{4,6}\b|eval\(function\(p,a,c,k,e/;
const NAVIGATES = /\blocation(?:\.href)?\s?=[^=]|\blocation\.(?:replace|assign)\s?\(/;

/** What a page has no everyday reason to carry in base64, unlike pictures and fonts. */
const PAYLOAD = /^application\/(?!pdf$|gzip$|rtf$)/;

interface Page {
  code: string;
  /** The first place where script stands. */
  scripted: string | null;
  passwordField: boolean;
  downloads: boolean;
  refresh: string | null;
}

function readTags(visit: Visit, source: string, xmlMode: boolean): Page {
  const page: Page = { code: "", scripted: null, passwordField: false, downloads: false, refresh: null };
  const addCode = (where: string, code: string) => {
    page.scripted ??= where;
    page.code += `${code}\n`;
  };
  forEachTag(source, xmlMode, ({ name, attributes, text }) => {
    if (name === "script" && !/json|template/i.test(attributes.get("type") ?? "")) addCode("a script element", text);
    if (name === "input" && attributes.get("type")?.toLowerCase() === "password") page.passwordField = true;
    if (name === "a" && attributes.has("download")) page.downloads = true;
    if (name === "meta")
      page.refresh ??=
        /^[\s\d.]*[;,]\s*(?:url\s*=\s*)?['"]?(https?:[^'"]+)/i.exec(attributes.get("content") ?? "")?.[1] ?? null;
    for (const [key, value] of attributes) {
      const scheme = value.slice(0, 60).replace(/\s/g, "");
      if (/^on[a-z]+$/.test(key)) addCode(`an ${key} handler`, value);
      else if (/^(?:javascript:|data:text\/html)/i.test(scheme)) addCode(`script in ${key}`, value);
      else if (/^(?:a href|area href|form action|iframe src|embed src|script src)$/.test(`${name} ${key}`))
        visit.link(value);
    }
  });
  return page;
}

/** Opens the files and pages that stand in the source as base64. Returns the type of the first that is a payload. */
async function openPayloads(visit: Visit, source: string): Promise<string | undefined> {
  let found: string | undefined;
  let opened = 0;
  let seen = 0;
  for (const [encoded] of source.matchAll(ENCODED)) {
    if (opened >= MAX_PAYLOADS || (++seen % 1024 === 0 && outOfTime(visit.budget))) break;
    // Far enough in for the signature of an ISO image.
    const start = Buffer.from(encoded.slice(0, 48_000), "base64");
    if (/^https?:\/\/[!-~]+$/.test(start.toString("latin1", 0, 2000))) visit.link(start.toString("latin1", 0, 2000));
    const type = typeOf(start) ?? "";
    if (!PAYLOAD.test(type) && type !== "text/html" && type !== "application/pdf") continue;
    if (PAYLOAD.test(type)) found ??= type;
    opened++;
    await visit.open({ name: "encoded file", content: Buffer.from(encoded, "base64"), holder: "document" });
  }
  return found;
}

export async function readPage(visit: Visit, isSvg: boolean): Promise<void> {
  const { content, holder, budget } = visit;
  if (content.length > MAX_LENGTH) budget.limitsHit.add("page length");
  const source = textOf(content.subarray(0, MAX_LENGTH));
  const page = readTags(visit, source, isSvg);
  if (isSvg && page.scripted && holder !== "project") visit.note("svg_script", page.scripted);

  const code = page.code.replace(ENCODED, (run) => (run.length > 100 ? "" : run));
  const ownCode = code.length <= MAX_OWN_CODE ? code : "";
  const command = commandIn(ownCode) ?? /<hta:application|<script[^<>]{1,99}vbscript/i.exec(source)?.[0];
  if (command) visit.note("script", command);

  const payload = page.scripted || page.downloads ? await openPayloads(visit, source) : undefined;
  const saves = page.downloads || SAVES_FILE.test(code);
  if (payload && (saves || MAKES_FILE.test(code))) visit.note("html_smuggling", `it carries a file of type ${payload}`);
  if (holder === "project") return;
  if (MAKES_FILE.test(ownCode) && DECODES.test(ownCode) && (saves || NAVIGATES.test(ownCode))) {
    visit.note("html_smuggling", "its script decodes a file and saves it");
  }

  for (const image of imagesWithin(source)) await visit.open(image);
  if (page.passwordField) visit.note("login_page", "it asks for a password");
  const obfuscation = RUNS_DECODED.exec(code.length <= 10 * MAX_OWN_CODE ? code : "")?.[0];
  if (obfuscation) visit.note("obfuscated_page", obfuscation);
  const targets = [
    page.refresh ?? [],
    NAVIGATES.test(ownCode) ? linksInText(ownCode).map(({ url }) => url.split("'")[0] ?? "") : [],
  ].flat();
  for (const target of targets) visit.link(target);
  // A saved web page navigates too, but has more to it.
  if (targets[0] && (page.refresh || ownCode.length < 2000)) visit.note("redirect_page", `to ${targets[0]}`);
}
