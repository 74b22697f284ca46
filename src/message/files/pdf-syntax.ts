// PDF's objects (ISO 32000-1 §7.3), read from text that has one character for each byte.

export interface Reference {
  readonly id: number;
}
export type Dictionary = Map<string, Value>;
/** A name is a string, and a string is a Buffer. */
export type Value = null | number | string | Buffer | Reference | Value[] | Dictionary;

const MAX_DEPTH = 64;
/** The rest of a longer string or name is passed over. */
const MAX_STRING = 2 ** 19;
const MAX_NAME = 400;

const SPACE = /[\0\s]*/y;
const COMMENT = /[^\r\n]*/y;
const REFERENCE = /(\d{1,10})\s+\d{1,5}\s+R\b/y;
const WORD = /[^\0\s()<>[\]{}/%]*/y;
const HEX = /[^>]*/y;
const STRING_MARK = /[()\\]/g;
const ESCAPES: Readonly<Record<string, string>> = { n: "\n", r: "\r", t: "\t", b: "\b", f: "\f" };

export interface Cursor {
  readonly text: string;
  at: number;
  /** How many more values may be read. */
  values: number;
}

function take(cursor: Cursor, pattern: RegExp): string {
  const start = Math.min(cursor.at, cursor.text.length);
  pattern.lastIndex = start;
  pattern.test(cursor.text);
  cursor.at = pattern.lastIndex;
  return cursor.text.slice(start, cursor.at);
}

export function skipSpace(cursor: Cursor): void {
  for (take(cursor, SPACE); cursor.text[cursor.at] === "%"; take(cursor, SPACE)) take(cursor, COMMENT);
}

function readString(cursor: Cursor): Buffer {
  const { text, at: start } = cursor;
  STRING_MARK.lastIndex = start;
  let depth = 1;
  while (depth > 0 && STRING_MARK.test(text)) {
    const mark = text[STRING_MARK.lastIndex - 1];
    if (mark === "\\") STRING_MARK.lastIndex++;
    else depth += mark === "(" ? 1 : -1;
  }
  cursor.at = depth > 0 ? text.length : STRING_MARK.lastIndex;
  const plain = text
    .slice(start, Math.min(cursor.at - 1, start + MAX_STRING))
    .replace(/\\(?:([0-7]{1,3})|\r\n?|\n|(.))/g, (_, octal, char = "") => {
      return octal ? String.fromCharCode(Number.parseInt(octal, 8)) : (ESCAPES[char] ?? char);
    });
  return Buffer.from(plain, "latin1");
}

export const fromHex = (text: string) => Buffer.from(`${text.replace(/[^\da-f]+/gi, "")}0`, "hex");

function readItems(cursor: Cursor, closer: string, depth: number): Value[] {
  const items: Value[] = [];
  for (skipSpace(cursor); cursor.at < cursor.text.length && cursor.values > 0; skipSpace(cursor)) {
    if (cursor.text.startsWith("endobj", cursor.at)) break;
    if (cursor.text.startsWith(closer, cursor.at)) {
      cursor.at += closer.length;
      break;
    }
    items.push(readValue(cursor, depth + 1));
  }
  return items;
}

/** Always moves on. What is not a value is null. */
export function readValue(cursor: Cursor, depth = 0): Value {
  skipSpace(cursor);
  cursor.values--;
  const { text, at } = cursor;
  const first = text[cursor.at++];
  if (first === "/") {
    const name = take(cursor, WORD).slice(0, MAX_NAME);
    return name.includes("#") ? name.replace(/#([\da-f]{2})/gi, (_, hex) => fromHex(hex).toString("latin1")) : name;
  }
  if (first === "(") return readString(cursor);
  if (first === "[") return depth < MAX_DEPTH ? readItems(cursor, "]", depth) : null;
  if (first === "<" && text[at + 1] !== "<") {
    const hex = take(cursor, HEX).slice(0, MAX_STRING);
    cursor.at++;
    return fromHex(hex);
  }
  if (first === "<") {
    cursor.at++;
    const items = depth < MAX_DEPTH ? readItems(cursor, ">>", depth) : [];
    const dictionary: Dictionary = new Map();
    for (let n = 0; n < items.length; n++) {
      const key = items[n];
      if (typeof key === "string") dictionary.set(key, items[++n] ?? null);
    }
    return dictionary;
  }
  REFERENCE.lastIndex = at;
  const reference = REFERENCE.exec(text);
  if (reference) {
    cursor.at = REFERENCE.lastIndex;
    return { id: Number(reference[1]) };
  }
  const word = first + take(cursor, WORD);
  if (word === "true" || word === "false") return Number(word === "true");
  return Number.isNaN(Number(word)) ? null : Number(word);
}
