// Finds every object in a PDF by its header, and not through the cross-reference table, which viewers rebuild when it
// is wrong. Objects of earlier revisions are found too.
import { type Budget, outOfTime } from "./budget.ts";
import { readValue, skipSpace, type Value } from "./pdf-syntax.ts";

export interface PdfObject {
  readonly id: number;
  readonly generation: number;
  readonly value: Value;
  /** A stream's bytes as they stand in the file. */
  readonly data?: Buffer;
  /** It stands within a stream, and so may belong to an attached PDF with numbers of its own. */
  readonly nested?: boolean;
}

/** Null once the allowance is used up. */
export type Parse = (text: string, at: number) => { readonly value: Value; readonly end: number } | null;

const MAX_VALUES = 1_500_000;
/** Objects can overlap, so characters are counted each time that they are read. */
const MAX_CHARACTERS = 32 * 2 ** 20;

/** A parser with one allowance for the whole file. */
export function createParser(budget: Budget): Parse {
  let values = MAX_VALUES;
  let characters = MAX_CHARACTERS;
  let calls = 0;
  return (text, at) => {
    if (values <= 0 || characters <= 0 || (++calls % 256 === 0 && outOfTime(budget))) return null;
    const cursor = { text: text.slice(0, at + characters), at, values };
    const value = readValue(cursor);
    skipSpace(cursor);
    values = cursor.values;
    characters -= Math.max(0, cursor.at - at);
    if (values <= 0 || characters <= 0) budget.limitsHit.add("PDF structure");
    return { value, end: cursor.at };
  };
}

const HEADER = /(?<=(\d{1,10})[\0\s]{1,9}(\d{1,5})[\0\s]{0,9})obj/y;

export function* objectsIn(content: Buffer, text: string, parse: Parse): Generator<PdfObject> {
  let streamEnd = 0;
  for (let at = text.indexOf("obj"); at >= 0; at = text.indexOf("obj", at + 3)) {
    HEADER.lastIndex = at;
    const header = HEADER.exec(text);
    if (!header) continue;
    const found = parse(text, at + 3);
    if (!found) return;
    const { value } = found;
    const object = { id: Number(header[1]), generation: Number(header[2]), value, nested: at < streamEnd };
    const keyword = /^stream ?(?:\r\n|\n|\r)?/.exec(text.slice(found.end, found.end + 9))?.[0];
    if (!keyword || !(value instanceof Map)) {
      yield object;
      continue;
    }
    const start = found.end + keyword.length;
    const length = value.get("Length");
    let end = typeof length === "number" && length >= 0 ? start + length : -1;
    if (end < 0 || !text.slice(end, end + 12).includes("endstream")) {
      const mark = start < streamEnd ? streamEnd : text.indexOf("endstream", start);
      end = mark < 0 ? text.length : mark;
    }
    streamEnd = Math.max(streamEnd, end);
    yield { ...object, data: content.subarray(start, end) };
  }
}

/** An object stream (ISO 32000-1 §7.5.7) holds pairs of number and offset, and from `first` on the objects. */
export function* objectsInStream(text: string, first: number, parse: Parse): Generator<PdfObject> {
  for (const [, id, offset] of text.slice(0, first).matchAll(/(\d{1,10})\s{1,9}(\d{1,10})/g)) {
    const found = parse(text, first + Number(offset));
    if (!found) return;
    yield { id: Number(id), generation: 0, value: found.value };
  }
}

/** The first trailer and the last: a linearised file has the full one at its start. */
export function trailersIn(text: string, parse: Parse): Value[] {
  const places = [text.lastIndexOf("trailer"), text.indexOf("trailer")].filter((at) => at >= 0);
  return places.map((at) => parse(text, at + "trailer".length)?.value ?? null);
}
