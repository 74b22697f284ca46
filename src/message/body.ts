// The parts of a stored message that are not kept in the database, read from its raw bytes on request.
import { visibleText } from "./html.ts";
import type { Header } from "./message.ts";
import { parseMime } from "./mime.ts";
import { sanitise } from "./sanitise.ts";

export interface Body {
  readonly headers: Header[];
  /** The plain-text part, or else the visible text of the HTML. */
  readonly text: string;
  /** Inert. Null if there is no HTML, or it is too long or too deeply nested to show. */
  readonly html: string | null;
}

export async function readBody(raw: Buffer): Promise<Body> {
  const { headers, text, html, parts } = await parseMime(raw);
  return {
    headers: [...headers],
    text: html === null || text.trim() !== "" ? text : visibleText(html),
    html: html === null ? null : sanitise(html, parts),
  };
}

/** `index` counts as in `Message.attachments`. */
export async function readAttachment(raw: Buffer, index: number): Promise<Buffer | null> {
  return (await parseMime(raw)).parts[index]?.content ?? null;
}
