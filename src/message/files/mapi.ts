// The body of an Outlook message, which winmail.dat and .msg files both keep in MAPI properties.
import { readHtml } from "../html.ts";
import { linksInText } from "../links.ts";
import type { Visit } from "./visit.ts";

export const BODY = 0x1000;
const RTF_BODY = 0x1009;
const HTML_BODY = 0x1013;

const MAX_BODY = 2 ** 20;
const WINDOW = 4096;

/** What the window holds at the start (MS-OXRTFCP §2.1.2.1). */
const PRESET =
  "{\\rtf1\\ansi\\mac\\deff0\\deftab720{\\fonttbl;}{\\f0\\fnil \\froman \\fswiss \\fmodern \\fscript \\fdecor " +
  "MS Sans SerifSymbolArialTimes New RomanCourier{\\colortbl\\red0\\green0\\blue0\r\n" +
  "\\par \\pard\\plain\\f0\\fs20\\b\\i\\u\\tab\\tx";

export function expandRtf(packed: Buffer): string {
  if (packed.toString("latin1", 8, 12) !== "LZFu") return packed.toString("latin1", 16, MAX_BODY);
  const out = Buffer.alloc(Math.min(MAX_BODY, WINDOW + 9 * packed.length));
  let length = out.write(PRESET, "latin1");
  for (let at = 16; at < packed.length && length < out.length; ) {
    const flags = packed.readUInt8(at++);
    for (let bit = 0; bit < 8 && at < packed.length; bit++) {
      if (((flags >> bit) & 1) === 0) {
        out[length++] = packed.readUInt8(at++);
        continue;
      }
      const token = (packed.readUInt8(at) << 8) | (packed[at + 1] ?? 0);
      const distance = (length - (token >> 4)) & (WINDOW - 1);
      // A reference to the place being written marks the end.
      at = distance === 0 ? packed.length : at + 2;
      const end = distance === 0 ? length : length + (token & 15) + 2;
      for (; length < end; length++) out[length] = out[length - distance] ?? 0;
    }
  }
  return out.toString("latin1", PRESET.length, length);
}

/** Takes the links from a property, if it is a body. */
export function readMapiBody(visit: Visit, property: number, wide: boolean, read: () => Buffer): void {
  const text = () =>
    read()
      .toString(wide ? "utf16le" : "latin1", 0, MAX_BODY)
      .replaceAll("\0", " ");
  if (property === BODY) for (const { url } of linksInText(text())) visit.link(url);
  if (property === HTML_BODY) for (const { url } of readHtml(text()).anchors) visit.link(url);
  if (property === RTF_BODY) {
    for (const [, url = ""] of expandRtf(read()).matchAll(/(?:HYPERLINK |href=)"([^"]{1,4000})"/g)) visit.link(url);
  }
}
