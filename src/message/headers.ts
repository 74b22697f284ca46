// The header block of a message (RFC 5322 §2.2), read in one pass and without interpreting any value.
import type { Header } from "./message.ts";

const MAX_HEADER_BYTES = 768 * 1024;

export interface HeaderBlock {
  /** In order and unfolded, with one character for each byte. */
  readonly fields: readonly Header[];
  readonly bodyStart: number;
  readonly truncated: boolean;
}

const FIELD_NAME = /^([!-9;-~]{1,200})[ \t]*:/;
const LF = 0x0a;
const CR = 0x0d;

function endOfBlock(raw: Buffer, start: number): number {
  let at = start;
  while (at < raw.length && raw[at] !== LF && !(raw[at] === CR && raw[at + 1] === LF)) {
    at = raw.indexOf(LF, at) + 1 || raw.length;
  }
  return at;
}

/** Lines that are not fields are skipped. A first paragraph with no field in it is the body. */
export function splitHeaders(raw: Buffer): HeaderBlock {
  const start = raw[0] === 0xef && raw[1] === 0xbb && raw[2] === 0xbf ? 3 : 0;
  const end = endOfBlock(raw, start);
  const fields: { name: string; value: string }[] = [];
  let open: { value: string } | null = null;
  let type: { value: string } | undefined;
  let next = start;
  for (const ended of raw.toString("latin1", start, Math.min(end, MAX_HEADER_BYTES)).split("\n")) {
    const line = ended.endsWith("\r") ? ended.slice(0, -1) : ended;
    // Some senders leave out the blank line before the first part.
    if (line.length > 4 && line.startsWith("--") && type?.value.slice(0, 500).includes(line.slice(2))) {
      return { fields, bodyStart: next, truncated: false };
    }
    next += ended.length + 1;
    if (line[0] === " " || line[0] === "\t") {
      if (open) open.value += line;
      continue;
    }
    const [prefix, name] = FIELD_NAME.exec(line) ?? [];
    open = null;
    // A bare URL has the form of a field, and opens many a message that has no headers.
    if (prefix === undefined || name === undefined || line.startsWith("//", prefix.length)) continue;
    const field = { name, value: line.slice(prefix.length) };
    fields.push(field);
    open = field;
    if (name.length === 12 && name.toLowerCase() === "content-type") type ??= field;
  }
  if (fields.length === 0) return { fields, bodyStart: start, truncated: false };
  return { fields, bodyStart: raw.indexOf(LF, end) + 1 || raw.length, truncated: end > MAX_HEADER_BYTES };
}

/** RFC 6532: bytes past ASCII in a header are UTF-8. */
export function readable({ name, value }: Header): Header {
  return { name, value: (/[\x80-\xff]/.test(value) ? Buffer.from(value, "latin1").toString() : value).trim() };
}

/** `name` is in lower case. */
export function headerValues(headers: readonly Header[], name: string): string[] {
  const values: string[] = [];
  for (const header of headers) {
    if (header.name.length === name.length && header.name.toLowerCase() === name) values.push(header.value);
  }
  return values;
}

export function headerValue(headers: readonly Header[], name: string): string | null {
  return headerValues(headers, name)[0] ?? null;
}
