// The media type of a file from its first bytes, for the formats that are inspected.
import { textOf } from "./decode.ts";

/** Patterns over the hex of the first 32 bytes. */
const OPENINGS: readonly (readonly [RegExp, string])[] = [
  [/^89504e470d0a1a0a/, "image/png"],
  [/^ffd8ff/, "image/jpeg"],
  [/^474946383[79]61/, "image/gif"],
  [/^424d.{8}00000000/, "image/bmp"],
  [/^255044462d/, "application/pdf"],
  [/^504b(?:0304|0506|0708|3030)/, "application/zip"],
  [/^d0cf11e0a1b11ae1/, "application/x-cfb"],
  // Word asks for no more than "{\rt".
  [/^7b5c7274/, "application/rtf"],
  [/^1f8b08/, "application/gzip"],
  [/^377abcaf271c/, "application/x-7z-compressed"],
  [/^526172211a07/, "application/x-rar-compressed"],
  [/^4d53434600000000/, "application/vnd.ms-cab-compressed"],
  [/^.{4}2d6c683[0-7]2d/, "application/x-lzh-compressed"],
  [/^425a683.314159265359/, "application/x-bzip2"],
  [/^fd377a585a00/, "application/x-xz"],
  [/^.{14}2a2a4143452a2a/, "application/x-ace-compressed"],
  [/^60ea.{2}0.(?:1e|22).{10}02/, "application/x-arj"],
  [/^789f3e22/, "application/vnd.ms-tnef"],
  [/^e4525c7b8cd8a74daeb15378d02996d3/, "application/onenote"],
  [/^4c00000001140200/, "application/x-ms-shortcut"],
  // Text can start with "MZ", but has no NUL.
  [/^4d5a(?:..)*?00/, "application/x-msdownload"],
  [/^7f454c46/, "application/x-elf"],
  [/^(?:feedfac[ef]|c[ef]faedfe|cafebabe0000000)/, "application/x-mach-binary"],
  [/^cafebabe/, "application/java-vm"],
  [/^4954534603000000/, "application/vnd.ms-htmlhelp"],
  [/^(?:636f6e6563746978|7668647866696c65)/, "application/x-vhd"],
  [/^4b444d560.000000/, "application/x-vmdk"],
  [/^4d5357494d000000/, "application/x-ms-wim"],
];

const HEADER = /^[\w-]{1,70}:.*\r?\n(?:[\w-]{1,70}:|[ \t])/;

function typeOfText(head: string): string {
  const start = head.trimStart();
  if (/^BEGIN:VCALENDAR/i.test(start)) return "text/calendar";
  if (start.startsWith("<")) {
    const root = /<(?:\w+:)?(svg|html|head|body|script|meta|form|iframe|div|a href|!doctype html)\b/i.exec(start)?.[1];
    if (root?.toLowerCase() === "svg") return "image/svg+xml";
    // XML of other kinds has elements with these names too.
    if (root && (!start.startsWith("<?xml") || /html$/i.test(root))) return "text/html";
  }
  const isMail = HEADER.test(head) && /^(?:from|received|mime-version):/im.test(head);
  return isMail && /^(?:subject|content-type|message-id):/im.test(head) ? "message/rfc822" : "text/plain";
}

/** Null for binary data of any other format. */
export function typeOf(content: Buffer): string | null {
  const opening = content.toString("hex", 0, 32);
  const known = OPENINGS.find(([pattern]) => pattern.test(opening));
  const at = (offset: number, length: number) => content.toString("latin1", Math.max(0, offset), offset + length);
  if (known) return known[1];
  if (/^(?:CD001|BEA01)$/.test(at(0x8001, 5))) return "application/x-iso9660-image";
  if (at(257, 5) === "ustar" && at(0, 257).includes("\0")) return "application/x-tar";
  if (at(510, 2) === "\x55\xaa" && /^.{3}(?:NTFS|EXFAT)|^.{54}FAT|^.{82}FAT32/s.test(at(0, 90)))
    return "application/x-raw-disk-image";
  if (at(content.length - 512, 8) === "conectix") return "application/x-vhd";
  if (at(content.length - 512, 8) === "koly\0\0\0\x04") return "application/x-apple-diskimage";
  const head = textOf(content.subarray(0, 8192));
  const type = head === "" || head.includes("\0") ? null : typeOfText(head);
  // Readers accept a PDF header anywhere in the first kilobyte.
  return (type === null || type === "text/plain") && /%PDF-\d[\s\S]*\d obj/.test(at(0, 1200))
    ? "application/pdf"
    : type;
}
