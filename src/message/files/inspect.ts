// Walks the files of a message, and the files within them. A file is read as what its bytes say it is, and also as what
// its name would make a program take it for. Never throws. A damaged file yields what could be read of it, and no more.
import { createHash } from "node:crypto";
import { codeOf } from "../../config/failure.ts";
import type { Attachment, FileTrait, Inspection, Part, TraitKind } from "../files.ts";
import { admitFile, type Budget, createBudget, limits, outOfTime } from "./budget.ts";
import { imagesWithin } from "./image.ts";
import { deceptionOf, extensionOf, isPageName, printable, runsAs } from "./names.ts";
import { passwordsIn } from "./passwords.ts";
import { readers } from "./readers.ts";
import { typeOf } from "./signatures.ts";
import type { Member, Visit } from "./visit.ts";
import { endsAsZip } from "./zip.ts";

/** In two halves, or virus scanners would take this file for the test file. */
const EICAR = ["X5O!P%@AP[4\\PZX54(P^)7CC)7}$EICAR", "STANDARD-ANTIVIRUS-TEST-FILE!$H+H*"].join("-");

const TRAITS_OF_A_KIND = 5;
/** Past this many links, a file adds only those to hosts not yet seen. */
const LINKS_OF_A_FILE = 40;

interface Walk {
  readonly budget: Budget;
  readonly traits: FileTrait[];
  readonly links: Map<string, Inspection["links"][number]>;
  readonly hosts: Set<string>;
  readonly messages: Buffer[];
  passwords(): readonly string[];
}

function note({ traits }: Walk, kind: TraitKind, file: string, detail: string): void {
  const alike = traits.filter((trait) => trait.kind === kind);
  if (alike.length >= TRAITS_OF_A_KIND || alike.some((trait) => trait.file === file)) return;
  traits.push({ kind, file, detail: printable(detail.trim()) });
}

function linkCollector({ links, hosts, budget }: Walk, file: string): Visit["link"] {
  let count = 0;
  return (written, qr = false) => {
    const url = written.trim().slice(0, 8192);
    const host = /^(?:https?:\/\/|ftp:\/\/|www\.)[^/?#]+/i.exec(url)?.[0];
    if (host === undefined) return;
    const plenty = count >= LINKS_OF_A_FILE || links.size >= limits.links / 2;
    if (!qr && (links.has(url) || (plenty && hosts.has(host)))) return;
    if (links.size >= limits.links) return void budget.limitsHit.add("number of links");
    links.set(url, { url, file, qr });
    hosts.add(host);
    count++;
  };
}

/** The types that a file would be opened as because of its name or declared type, whatever it starts with. */
function openedAs({ name, declaredType = "", content }: Visit, detected: string | null): string[] {
  const extension = extensionOf(name);
  const textual = detected === null || detected === "text/plain";
  if (/^message\/(?:rfc822|global)$/.test(declaredType) || /^(?:eml|mht|mhtml)$/.test(extension)) {
    return textual || detected === "text/html" ? ["message/rfc822"] : [];
  }
  if (extension === "svg" || declaredType === "image/svg+xml") return ["image/svg+xml"];
  if (isPageName(name) || extension === "hta" || declaredType === "text/html") return textual ? ["text/html"] : [];
  if (extension === "ics" || declaredType === "text/calendar") return ["text/calendar"];
  return (detected === null || extension === "zip") && endsAsZip(content) ? ["application/zip"] : [];
}

function judgeName({ name, content, holder }: Member, detected: string | null, note: Visit["note"]): void {
  const extension = extensionOf(name);
  const kind = runsAs(name);
  if (holder === "project" && /^(?:js|ps1|psm1|bat|cmd)$/.test(extension)) return;
  const deception = deceptionOf(name);
  if (deception) note(...deception);
  if (kind === null || content?.length === 0) return;
  // Windows runs a script whatever it holds, but a program only if it is one.
  const runs = kind !== "executable" || content === null || content.toString("latin1", 0, 2) === "MZ";
  if (extension === "com" && (content === null || !runs)) return;
  if (runs) note(kind, `a .${extension} file`);
  else if (detected === null || detected === "text/plain") note("risky_name", `a .${extension} file`);
}

/** Returns the file's media type, if it is one of those that are inspected. */
async function inspect(walk: Walk, member: Member, outer: string, depth: number): Promise<string | null> {
  const { budget } = walk;
  const { content, holder, declaredType } = member;
  const file = outer + printable(member.name || "unnamed");
  const noteHere: Visit["note"] = (kind, detail) => note(walk, kind, file, detail);
  let detected = content && typeOf(content);
  // The header fields that a bounce quotes are not a message.
  if (declaredType === "text/rfc822-headers" && detected === "message/rfc822") detected = "text/plain";
  let type = detected;
  if (content && !outOfTime(budget)) {
    const visit: Visit = {
      ...member,
      content,
      budget,
      passwords: walk.passwords,
      note: noteHere,
      link: holder === "project" ? () => {} : linkCollector(walk, file),
      keepAsMessage: () => walk.messages.push(content),
      async open(inner) {
        if (depth >= limits.depth) budget.limitsHit.add("file nesting");
        if (depth >= limits.depth || !admitFile(budget)) return false;
        await inspect(walk, inner, `${file} > `, depth + 1);
        return true;
      },
    };
    if (content.subarray(0, 256).includes(EICAR)) noteHere("eicar", "the EICAR test file");
    for (const each of new Set([detected ?? "", ...openedAs(visit, detected)])) {
      try {
        const exact = await readers.get(each)?.(visit);
        if (each === detected && typeof exact === "string") type = exact;
      } catch (error) {
        const cutShort = ["ERR_OUT_OF_RANGE", "ERR_BUFFER_OUT_OF_BOUNDS"].includes(codeOf(error));
        if (!cutShort) budget.limitsHit.add("unreadable file");
      }
    }
  }
  judgeName(member, detected, noteHere);
  return type;
}

async function otherType(content: Buffer): Promise<string | null> {
  const { fileTypeFromBuffer } = await import("file-type");
  return (await fileTypeFromBuffer(content.subarray(0, 8192)).catch(() => undefined))?.mime ?? null;
}

export interface Surroundings {
  /** Searched for the passwords of encrypted files. */
  readonly bodyText: string;
  /** Searched for images that are written into it. */
  readonly bodyHtml?: string | null;
  /** A message and those attached to it share one. */
  readonly budget?: Budget;
}

export async function inspectParts(parts: readonly Part[], surroundings: Surroundings): Promise<Inspection> {
  const { bodyText, bodyHtml, budget = createBudget() } = surroundings;
  let offered: readonly string[] | undefined;
  const passwords = () => {
    offered ??= passwordsIn(bodyText);
    return offered;
  };
  const walk: Walk = { budget, traits: [], links: new Map(), hosts: new Set(), messages: [], passwords };
  const attachments: Attachment[] = [];
  for (const { filename, contentType, inline, content } of parts) {
    const member = { name: filename ?? "", content, holder: "message", declaredType: contentType } as const;
    const detectedType = (await inspect(walk, member, "", 0)) ?? (await otherType(content));
    const sha256 = createHash("sha256").update(content).digest("hex");
    attachments.push({ filename, contentType, detectedType, size: content.length, sha256, inline });
  }
  for (const image of imagesWithin(bodyHtml ?? "")) await inspect(walk, image, "", 0);
  const { traits, links, messages } = walk;
  return { attachments, traits, links: [...links.values()], messages, limitsHit: [...budget.limitsHit] };
}
