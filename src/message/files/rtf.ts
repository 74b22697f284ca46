import { isRemote, readFields } from "./fields.ts";
import { readPackaged } from "./ole.ts";
import type { Visit } from "./visit.ts";

const MAX_OBJECTS = 20;
/** An object is a finding whatever it holds, so its start is enough. */
const MAX_HEX = 4 * 2 ** 20;

/** An object as MS-OLEDS §2.2.5 lays it out: version, format, three counted strings, then the counted data. */
async function readObject(visit: Visit, object: Buffer): Promise<void> {
  let at = 8;
  for (let strings = 0; strings < 3 && at + 4 <= object.length; strings++) at += 4 + object.readUInt32LE(at);
  if (/^package\0/i.test(object.toString("latin1", 12, 20))) await readPackaged(visit, object.subarray(at));
  else await visit.open({ name: "object", content: object.subarray(at + 4), holder: "document" });
}

/** Escapes that spell ASCII hide a template's address from a plain search. */
function unescaped(text: string): string {
  return text.replace(/\\u(-?\d{1,5}) ?\??|\\'([\da-f]{2})|\\(\\)/gi, (_, unit, hex, backslash) =>
    backslash ? "\\" : String.fromCharCode(unit ? Number(unit) & 0xff : Number.parseInt(hex, 16)),
  );
}

export async function readRtf(visit: Visit): Promise<void> {
  const rtf = visit.content.toString("latin1");
  // A doubled backslash is text, not the start of a control word.
  if (/(?<!\\)\\(?:obj(?:data|update|emb|autlink|link|ocx)|object)(?![a-z])/.test(rtf)) {
    const kind = /\\objclass ([\w.]{1,60})/.exec(rtf)?.[1];
    visit.note("rtf_object", kind ? `an object of class ${kind}` : "an object");
  }
  const template = unescaped(/\\\*\\template ?([^}]{1,8000})/.exec(rtf)?.[1] ?? "");
  if (isRemote(template)) {
    visit.note("remote_template", `template from ${template}`);
    visit.link(template.trim());
  }
  for (const [, instruction = ""] of rtf.matchAll(/\\fldinst([^}]{1,4000})/g)) {
    readFields(visit, unescaped(instruction).replace(/\\[a-z]+-?\d* ?|[{\r\n]/g, ""));
  }
  for (const rest of rtf.split("\\objdata", MAX_OBJECTS + 1).slice(1)) {
    const hex =
      rest
        .slice(0, MAX_HEX)
        .split("}", 1)[0]
        ?.replace(/\\[a-z]+-?\d*|[^\da-fA-F\\]+|\\/g, "") ?? "";
    await readObject(visit, Buffer.from(hex, "hex"));
  }
}
