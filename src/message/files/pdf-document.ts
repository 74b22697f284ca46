// Every object in a PDF. They are found by their headers and not through the cross-reference table, which viewers
// rebuild when it is wrong. Streams are decoded only on request.
import { expand, outOfTime, spend } from "./budget.ts";
import { type Decrypt, unlock } from "./pdf-crypt.ts";
import { type Dictionary, fromHex, readValue, skipSpace, type Value } from "./pdf-syntax.ts";
import type { Visit } from "./visit.ts";

export interface PdfDocument {
  /** At any depth, and in any revision of the file. */
  readonly dictionaries: readonly Dictionary[];
  /** False if it needs a password that the message does not give. Its names can be read even then. */
  readonly readable: boolean;
  resolve(value: Value | undefined): Value;
  /** An entry of a dictionary, with references followed. */
  get(dictionary: Value | undefined, key: string): Value;
  /** A string's or a stream's bytes. A JPEG stays one. Null for anything else, and for filters that are not known. */
  bytes(value: Value | undefined): Buffer | null;
}

interface PdfObject {
  readonly id: number;
  readonly generation: number;
  value: Value;
  data?: Buffer;
}

const MAX_OBJECTS = 200_000;
/** Objects can overlap, so the characters that are read are counted. */
const MAX_SYNTAX = 16 * 2 ** 20;

function fromAscii85(data: Buffer): Buffer {
  const digits =
    data
      .toString("latin1")
      .split("~>", 1)[0]
      ?.replace(/[^!-uz]/g, "")
      .replaceAll("z", "!!!!!") ?? "";
  const out = Buffer.alloc(Math.ceil(digits.length / 5) * 4);
  for (let at = 0; at < digits.length; at += 5) {
    let group = 0;
    for (let n = at; n < at + 5; n++) group = group * 85 + (n < digits.length ? digits.charCodeAt(n) - 33 : 84);
    out.writeUInt32BE(group >>> 0, (at / 5) * 4);
  }
  return out.subarray(0, Math.floor((digits.length * 4) / 5));
}

function mapStrings(value: Value, change: (data: Buffer) => Buffer): Value {
  if (Buffer.isBuffer(value)) return change(value);
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, change));
  if (value instanceof Map) for (const [key, item] of value) value.set(key, mapStrings(item, change));
  return value;
}

function collect(value: Value, into: Dictionary[]): void {
  if (value instanceof Map) into.push(value);
  if (value instanceof Map || Array.isArray(value)) for (const item of value.values()) collect(item, into);
}

export function openPdf({ content, budget, passwords }: Visit): PdfDocument {
  const text = content.toString("latin1");
  const objects: PdfObject[] = [];
  const byId = new Map<number, PdfObject>();
  const streams = new Map<Value, PdfObject>();
  let syntax = 0;
  let values = 0;

  function read(source: string, at: number): { value: Value; end: number } | null {
    if (syntax > MAX_SYNTAX || ++values > MAX_OBJECTS) budget.limitsHit.add("PDF structure");
    if (syntax > MAX_SYNTAX || values > MAX_OBJECTS || (values % 1024 === 0 && outOfTime(budget))) {
      syntax = Number.POSITIVE_INFINITY;
      return null;
    }
    const cursor = { text: source.length - at > MAX_SYNTAX ? source.slice(0, at + MAX_SYNTAX + 1) : source, at };
    const value = readValue(cursor);
    skipSpace(cursor);
    syntax += Math.max(0, cursor.at - at);
    return { value, end: cursor.at };
  }

  const resolve = (value: Value | undefined): Value =>
    typeof value === "object" && value !== null && "id" in value
      ? (byId.get(value.id)?.value ?? null)
      : (value ?? null);

  function get(dictionary: Value | undefined, key: string): Value {
    const resolved = resolve(dictionary);
    return resolved instanceof Map ? resolve(resolved.get(key)) : null;
  }

  function readObjects(): void {
    let streamEnd = 0;
    for (let at = text.indexOf("obj"); at >= 0; at = text.indexOf("obj", at + 3)) {
      if (text[at - 1] === "d") continue;
      const header = /(\d+)[\0\s]+(\d+)[\0\s]*$/.exec(text.slice(Math.max(0, at - 30), at));
      if (!header) continue;
      const found = read(text, at + 3);
      if (!found) return;
      const object: PdfObject = { id: Number(header[1]), generation: Number(header[2]), value: found.value };
      objects.push(object);
      // What stands within a stream may be an attached PDF, with numbers of its own.
      if (at >= streamEnd || !byId.has(object.id)) byId.set(object.id, object);
      const keyword = /^stream ?(?:\r\n|\n|\r)?/.exec(text.slice(found.end, found.end + 9))?.[0];
      if (!keyword) continue;
      const start = found.end + keyword.length;
      const length = get(found.value, "Length");
      let end = typeof length === "number" && length >= 0 ? start + length : -1;
      if (end < 0 || !text.slice(end, end + 12).includes("endstream")) {
        end = start < streamEnd ? streamEnd : (text.indexOf("endstream", start) + 1 || text.length + 1) - 1;
      }
      object.data = content.subarray(start, end);
      streams.set(found.value, object);
      streamEnd = Math.max(streamEnd, end);
    }
  }

  /** Undefined for a file that is not encrypted. */
  function decrypter(): Decrypt | null | undefined {
    const at = text.lastIndexOf("trailer");
    const trailer = [
      at < 0 ? null : read(text, at + 7)?.value,
      read(text, text.indexOf("trailer") + 7)?.value,
      ...streams.keys(),
    ].find((each) => get(each, "Encrypt") !== null);
    if (!trailer) return undefined;
    const settings = get(trailer, "Encrypt");
    const asBytes = (value: Value | undefined) => (Buffer.isBuffer(value) ? value : Buffer.alloc(0));
    const revision = Number(get(settings, "R"));
    const encryption = {
      revision,
      keyBytes: revision === 4 ? 16 : Math.min(16, Math.max(5, Number(get(settings, "Length")) >> 3)),
      aes: revision === 4 && get(get(get(settings, "CF"), "StdCF"), "CFM") === "AESV2",
      owner: asBytes(get(settings, "O")),
      user: asBytes(get(settings, "U")),
      userKey: asBytes(get(settings, "UE")),
      permissions: Number(get(settings, "P")),
      plainMetadata: get(settings, "EncryptMetadata") === 0,
      fileId: asBytes([get(trailer, "ID")].flat()[0]),
    };
    return ["", ...passwords()].reduce<Decrypt | null>(
      (found, password) => found ?? unlock(encryption, password),
      null,
    );
  }

  function bytes(value: Value | undefined): Buffer | null {
    const resolved = resolve(value);
    if (decrypt === null) return null;
    if (Buffer.isBuffer(resolved)) return resolved;
    const stream = streams.get(resolved);
    if (!stream?.data || outOfTime(budget) || !spend(budget, stream.data.length)) return null;
    let data = decrypt ? decrypt(stream.data, stream.id, stream.generation) : stream.data;
    for (const filter of [get(resolved, "Filter") ?? []].flat().slice(0, 8).map(resolve)) {
      // The zlib header is skipped so that the checksum is too, as viewers do.
      if (filter === "FlateDecode" || filter === "Fl") data = expand(budget, data.subarray(2));
      else if (filter === "ASCIIHexDecode" || filter === "AHx")
        data = fromHex(data.toString("latin1").split(">", 1)[0] ?? "");
      else if ((filter === "ASCII85Decode" || filter === "A85") && data.length <= MAX_SYNTAX) data = fromAscii85(data);
      else if (filter !== "DCTDecode" && filter !== "Crypt") return null;
    }
    return data;
  }

  /** ISO 32000-1 §7.5.7: pairs of number and offset, then the objects. */
  function readObjectStream(stream: Value): void {
    const source = bytes(stream)?.toString("latin1");
    if (source === undefined) return void budget.limitsHit.add("PDF structure");
    const first = Number(get(stream, "First"));
    for (const [, id, offset] of source.slice(0, first).matchAll(/(\d{1,10})\s{1,9}(\d{1,10})/g)) {
      const found = read(source, Math.max(0, first + Number(offset)) || 0);
      if (!found) return;
      const object = { id: Number(id), generation: 0, value: found.value };
      objects.push(object);
      byId.set(object.id, object);
    }
  }

  readObjects();
  const decrypt = decrypter();
  if (decrypt)
    for (const each of objects) each.value = mapStrings(each.value, (data) => decrypt(data, each.id, each.generation));
  if (decrypt !== null)
    for (const stream of streams.keys()) if (get(stream, "First") !== null) readObjectStream(stream);
  const dictionaries: Dictionary[] = [];
  for (const { value } of objects) collect(value, dictionaries);
  return { dictionaries, readable: decrypt !== null, resolve, get, bytes };
}
