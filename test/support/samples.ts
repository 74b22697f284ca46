// Inert files, built byte by byte. Each has the structure of a carrier and no code that does anything.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { crc32, deflateRawSync, deflateSync } from "node:zlib";
import CFB from "cfb";
import PDFDocument from "pdfkit";
import { prepareZXingModule, writeBarcode } from "zxing-wasm/writer";
import { inspectParts } from "../../src/message/files/inspect.ts";

export const bytes = (...pieces) =>
  Buffer.concat(pieces.map((piece) => (typeof piece === "string" ? Buffer.from(piece, "latin1") : Buffer.from(piece))));
export const hex = (text) => Buffer.from(text, "hex");
export const u16 = (...values) => Buffer.from(Uint16Array.from(values).buffer);
export const u32 = (...values) => Buffer.from(Uint32Array.from(values).buffer);
const u32be = (...values) => u32(...values).swap32();
export const wide = (text) => Buffer.from(text, "utf16le");

export const program = bytes("MZ", Buffer.alloc(58), u32(64), "PE\0\0", Buffer.alloc(60));
export const shortcut = bytes(hex("4c0000000114020000000000c000000000000046"), Buffer.alloc(60));
export const eicar = bytes(["X5O!P%@AP[4\\PZX54(P^)7CC)7}$EICAR", "STANDARD-ANTIVIRUS-TEST-FILE!$H+H*"].join("-"));

/** A message with these files, by name. */
export function mailWith(files, text = "Please see the attached file.") {
  const parts = Object.entries(files).map(
    ([name, content]) =>
      "--b\r\nContent-Type: application/octet-stream\r\nContent-Transfer-Encoding: base64\r\n" +
      `Content-Disposition: attachment; filename*=utf-8''${encodeURIComponent(name)}\r\n\r\n` +
      `${bytes(content).toString("base64").replace(/.{76}/g, "$&\r\n")}\r\n`,
  );
  return Buffer.from(
    "From: Ann <ann@example.org>\r\nSubject: Files\r\nMIME-Version: 1.0\r\nContent-Type: multipart/mixed; boundary=b\r\n\r\n" +
      `--b\r\nContent-Type: text/plain; charset=utf-8\r\n\r\n${text}\r\n${parts.join("")}--b--\r\n`,
  );
}

function zipCrypto(password, plain) {
  const step = (crc, byte) => ~crc32(Buffer.of(byte), ~crc >>> 0);
  let [a, b, c] = [0x12345678, 0x23456789, 0x34567890];
  const update = (byte) => {
    a = step(a, byte);
    b = Math.imul(b + (a & 255), 134775813) + 1;
    c = step(c, b >>> 24);
  };
  Buffer.from(password).forEach(update);
  return plain.map((byte) => {
    const key = (c & 0xffff) | 2;
    update(byte);
    return byte ^ (Math.imul(key, key ^ 1) >>> 8);
  });
}

export function zip(files, { password = "", method = 8 } = {}) {
  const locals = [];
  const central = [];
  let offset = 0;
  for (const [path, content] of Object.entries(files)) {
    const name = Buffer.from(path);
    const plain = bytes(content);
    const crc = crc32(plain);
    const packed = method === 0 ? plain : deflateRawSync(plain);
    const data = password ? zipCrypto(password, bytes(Buffer.alloc(11), [crc >>> 24], packed)) : packed;
    const fields = bytes(
      u16(20, password ? 1 : 0, method, 0, 33),
      u32(crc, data.length, plain.length),
      u16(name.length, 0),
    );
    central.push(bytes("PK\x01\x02", u16(20), fields, u16(0, 0, 0), u32(0, offset), name));
    locals.push(bytes("PK\x03\x04", fields, name, data));
    offset += locals.at(-1).length;
  }
  const directory = Buffer.concat(central);
  const end = bytes("PK\x05\x06", u16(0, 0, central.length, central.length), u32(directory.length, offset), u16(0));
  return Buffer.concat([...locals, directory, end]);
}

export function tar(name, content) {
  const header = Buffer.alloc(512);
  header.write(name);
  header.write(
    `0000644\x000000000\x000000000\0${content.length.toString(8).padStart(11, "0")}\x0000000000000\0        0`,
    100,
  );
  header.write("ustar\x0000", 257);
  header.write(
    `${header
      .reduce((sum, byte) => sum + byte)
      .toString(8)
      .padStart(6, "0")}\0`,
    148,
  );
  return bytes(header, content, Buffer.alloc(1536 - (content.length % 512)));
}

/** RAR 4 with one stored file. */
export function rar4(name, content, flags = 0) {
  const block = (type, blockFlags, body) => {
    const rest = bytes([type], u16(blockFlags, body.length + 7), body);
    return bytes(u16(crc32(rest)), rest);
  };
  const file = bytes(
    u32(content.length, content.length),
    [2],
    u32(crc32(content), 0),
    [20, 0x30],
    u16(name.length),
    u32(32),
    name,
  );
  return bytes(
    "Rar!\x1a\x07\0",
    block(0x73, 0, Buffer.alloc(6)),
    block(0x74, 0x8000 | flags, file),
    content,
    block(0x7b, 0, ""),
  );
}

/** RAR 5 with one stored file. With `locked`, only the header that says that the rest is encrypted is real. */
export function rar5(name, content, locked = false) {
  const vint = (n) => (n < 128 ? [n] : [(n & 127) | 128, ...vint(n >> 7)]);
  const block = (...pieces) => {
    const rest = bytes(vint(bytes(...pieces).length), ...pieces);
    return bytes(u32(crc32(rest)), rest);
  };
  const size = vint(content.length);
  const file = block([2, 2], size, [4], size, [32], u32(crc32(content)), [0, 0, name.length], name);
  const first = locked ? block([4, 0, 0, 0, 15], Buffer.alloc(16)) : block([1, 0, 0]);
  return bytes("Rar!\x1a\x07\x01\0", first, file, content, block([5, 0, 0]));
}

export function compoundFile(streams, classId) {
  const file = CFB.utils.cfb_new();
  if (classId) file.FileIndex[0].clsid = classId;
  for (const [path, content] of Object.entries(streams)) CFB.utils.cfb_add(file, `/${path}`, bytes(content));
  return Buffer.from(CFB.write(file, { type: "buffer" }));
}

/** A module stream whose source is stored as literals. */
export function vbaModule(code) {
  const chunk = bytes(`Attribute VB_Name = "M"\r\n${code}`.replace(/.{1,8}/gs, "\0$&"));
  return bytes("compiled", [1], u16(0xb000 | (chunk.length - 1)), chunk);
}

export function packaged(name, content) {
  const body = bytes(
    u16(2),
    `${name}\0C:\\${name}\0`,
    u32(0x30000, name.length + 1),
    `${name}\0`,
    u32(content.length),
    content,
  );
  return bytes(u32(body.length), body);
}

export function docx(parts = {}, relationships = {}) {
  const base = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
  const rels = Object.entries(relationships).map(
    ([type, target]) => `<Relationship Id="r" Type="${base}/${type}" Target="${target}" TargetMode="External"/>`,
  );
  return zip({
    "[Content_Types].xml": "<Types/>",
    "word/document.xml": "<w:document><w:t>Minutes</w:t></w:document>",
    "word/_rels/settings.xml.rels": `<Relationships>${rels.join("")}</Relationships>`,
    ...parts,
  });
}

export function tnef(name, content, rtfBody = Buffer.alloc(0)) {
  const attribute = (level, id, data) =>
    bytes([level], u32(id, data.length), data, u16(data.reduce((sum, byte) => sum + byte, 0)));
  const property = (tag, value) => bytes(u32(tag, 1, value.length), value, Buffer.alloc(-value.length & 3));
  const named = bytes(u32(0x80000003), Buffer.alloc(16), u32(1, 6), wide("ab\0"), u16(0), u32(7));
  return bytes(
    hex("789f3e220100"),
    attribute(1, 0x69003, bytes(u32(1), property(0x10090102, rtfBody))),
    attribute(2, 0x69002, Buffer.alloc(14)),
    attribute(2, 0x18010, bytes("SHORT~1\0")),
    attribute(2, 0x6800f, bytes(content)),
    attribute(2, 0x69005, bytes(u32(3, 0x30070040, 0, 0), named, property(0x3707001f, wide(`${name}\0`)))),
  );
}

export const oneNote = (content) =>
  bytes(
    hex("e4525c7b8cd8a74daeb15378d02996d3"),
    Buffer.alloc(100),
    hex("e716e3bd65261145a4c48d4d0b7a9eac"),
    u32(content.length, 0, 0, 0, 0),
    content,
  );

/** Objects are numbered from 1. */
export const pdf = (...objects) =>
  bytes("%PDF-1.7\n", ...objects.map((object, n) => bytes(`${n + 1} 0 obj\n`, object, "\nendobj\n")), "%%EOF\n");

export function pdfStream(entries, content) {
  const data = deflateSync(bytes(content));
  return bytes(`<<${entries}/Filter/FlateDecode/Length ${data.length}>>\nstream\n`, data, "\nendstream");
}

/** A PDF as a real producer writes it. */
export async function drawnPdf(draw, options = {}) {
  const document = new PDFDocument(options);
  draw(document);
  document.end();
  return Buffer.concat(await document.toArray());
}

/** `pixel` gives the bytes of one pixel. Colour types: 0 grey, 2 RGB, 4 grey with alpha, 6 RGB with alpha. */
export function png(width, height, pixel, colour = 0) {
  const chunk = (type, data) => bytes(u32be(data.length), type, data, u32be(crc32(bytes(type, data))));
  const row = (y) => Buffer.from([0, ...Array.from({ length: width }, (_, x) => pixel(x, y)).flat()]);
  const rows = pixel ? Buffer.concat(Array.from({ length: height }, (_, y) => row(y))) : Buffer.alloc(2 ** 20);
  return bytes(
    hex("89504e470d0a1a0a"),
    chunk("IHDR", bytes(u32be(width, height), [8, colour, 0, 0, 0])),
    chunk("IDAT", deflateSync(rows)),
    chunk("IEND", ""),
  );
}

const writer = createRequire(import.meta.url).resolve("zxing-wasm/writer/zxing_writer.wasm");
const overrides = { wasmBinary: new Uint8Array(readFileSync(writer)).buffer };

/** The modules of a QR code, with a margin of four. */
export async function qrModules(text) {
  prepareZXingModule({ overrides });
  const { data, width } = (await writeBarcode(text, { format: "QRCode" })).symbol;
  const isDark = (x, y) => x >= 4 && x < width + 4 && data[(y - 4) * width + x - 4] === 0;
  return { size: width + 8, isDark };
}

export async function qrPng(text, dark = [0], light = [255], colour = 0) {
  const { size, isDark } = await qrModules(text);
  return png(size * 4, size * 4, (x, y) => (isDark(x >> 2, y >> 2) ? dark : light), colour);
}

export const invitation = (...lines) =>
  ["BEGIN:VCALENDAR", "BEGIN:VEVENT", ...lines, "END:VEVENT", "END:VCALENDAR", ""].join("\r\n");

export function inspectFile(filename, content, context = {}) {
  const part = { filename, contentType: "application/octet-stream", contentId: null, inline: false };
  return inspectParts([{ ...part, content: bytes(content) }], { bodyText: "", ...context });
}
