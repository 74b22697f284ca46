import type { Visit } from "./visit.ts";

/** Opens a FileDataStoreObject (MS-ONESTORE §2.6.13): then come a length, 12 unused bytes and the file. */
const EMBEDDED = Buffer.from("e716e3bd65261145a4c48d4d0b7a9eac", "hex");

export async function readOneNote(visit: Visit): Promise<void> {
  const { content } = visit;
  visit.note("onenote", "a OneNote section");
  for (let at = content.indexOf(EMBEDDED); at >= 0; ) {
    const end = at + 36 + content.readUInt32LE(at + 16);
    if (!(await visit.open({ name: "embedded file", content: content.subarray(at + 36, end), holder: "document" })))
      return;
    at = content.indexOf(EMBEDDED, end);
  }
}
