// Which reader takes which media type.
import type { TraitKind } from "../files.ts";
import { readArchive, readCompressed, readGzip, watchingForBomb } from "./archive.ts";
import { readCalendar } from "./calendar.ts";
import { readImage } from "./image.ts";
import { isDocumentName } from "./names.ts";
import { readOle } from "./ole.ts";
import { readOneNote } from "./onenote.ts";
import { readPage } from "./page.ts";
import { readPdf } from "./pdf.ts";
import { readRtf } from "./rtf.ts";
import { noteFlatMacro, readText } from "./text.ts";
import { readTnef } from "./tnef.ts";
import type { Reader } from "./visit.ts";
import { readZip } from "./zip.ts";

/** For a format that is a finding in itself. */
const dangerous =
  (kind: TraitKind, what: string, read?: Reader): Reader =>
  (visit) => {
    visit.note(kind, what);
    if (isDocumentName(visit.name)) visit.note("disguised", `it is ${what}`);
    return read?.(visit);
  };

const archive =
  (read: Reader): Reader =>
  (visit) =>
    watchingForBomb(visit, async () => read(visit));

export const readers: ReadonlyMap<string, Reader> = new Map<string, Reader>([
  ["image/png", readImage],
  ["image/jpeg", readImage],
  ["image/gif", readImage],
  ["image/bmp", readImage],
  ["image/svg+xml", (visit) => readPage(visit, true)],
  ["text/html", (visit) => readPage(visit, false)],
  ["text/calendar", readCalendar],
  ["text/plain", readText],
  [
    "message/rfc822",
    (visit) => {
      visit.keepAsMessage();
      noteFlatMacro(visit);
    },
  ],
  ["application/pdf", readPdf],
  ["application/rtf", readRtf],
  ["application/x-cfb", readOle],
  ["application/vnd.ms-tnef", readTnef],
  ["application/onenote", readOneNote],
  ["application/zip", archive(readZip)],
  ["application/gzip", archive(readGzip)],
  ["application/x-bzip2", archive(readCompressed)],
  ["application/x-xz", archive(readCompressed)],
  ["application/x-tar", archive(readArchive)],
  ["application/x-7z-compressed", archive(readArchive)],
  ["application/x-rar-compressed", archive(readArchive)],
  ["application/vnd.ms-cab-compressed", archive(readArchive)],
  ["application/x-lzh-compressed", dangerous("rare_archive", "an LHA archive", archive(readArchive))],
  ["application/x-ace-compressed", dangerous("rare_archive", "an ACE archive")],
  ["application/x-arj", dangerous("rare_archive", "an ARJ archive")],
  ["application/x-msdownload", dangerous("executable", "a Windows program")],
  ["application/x-elf", dangerous("executable", "a Linux program")],
  ["application/x-mach-binary", dangerous("executable", "a macOS program")],
  ["application/java-vm", dangerous("executable", "a Java class")],
  ["application/vnd.ms-htmlhelp", dangerous("executable", "a compiled help file")],
  ["application/x-ms-shortcut", dangerous("shortcut", "a Windows shortcut")],
  ["application/x-iso9660-image", dangerous("disk_image", "an ISO image", archive(readArchive))],
  ["application/x-raw-disk-image", dangerous("disk_image", "a FAT or NTFS image")],
  ["application/x-vhd", dangerous("disk_image", "a virtual hard disk")],
  ["application/x-vmdk", dangerous("disk_image", "a virtual hard disk")],
  ["application/x-ms-wim", dangerous("disk_image", "a Windows image")],
  ["application/x-apple-diskimage", dangerous("disk_image", "a macOS disk image")],
]);
