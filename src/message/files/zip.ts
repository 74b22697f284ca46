// ZIP, and the formats built on it. Most attached ZIPs are Office files, so the plain case is read here, entry by entry
// and only where needed (PKWARE's APPNOTE §4.3). Anything unusual goes to libarchive.
import { openAll, unpack } from "./archive.ts";
import { expand, limits, spend } from "./budget.ts";
import { noteEncrypted } from "./encrypted.ts";
import { isProject, runsAs } from "./names.ts";
import { type Entry, officeType, readOffice } from "./office.ts";
import type { Visit } from "./visit.ts";

const END = Buffer.from("PK\x05\x06", "latin1");
const CENTRAL = 0x02014b50;
const LOCAL = 0x04034b50;
const STORED = 0;
const DEFLATED = 8;
const MAX_LISTED = 10 * limits.files;

/** The member that marks a ZIP as a program, with the program's kind and type. */
const PACKAGES = [
  [/^AndroidManifest\.xml$/, "an Android app", "application/vnd.android.package-archive"],
  [/^AppxManifest\.xml$/, "a Windows app package", "application/msix"],
  [/^META-INF\/MANIFEST\.MF$/i, "a Java program", "application/java-archive"],
] as const;

export const endsAsZip = (content: Buffer) => content.subarray(-66_000).includes(END);

/** Null unless every entry is where the directory says, unencrypted, and stored or deflated. */
function plainEntries({ content, budget }: Visit): Entry[] | null {
  const entries: Entry[] = [];
  // Archives are joined end to end because scanners read one of them and the user's program another.
  for (let end = content.lastIndexOf(END); end >= 0; ) {
    if (end + 22 > content.length) return null;
    const directory = end - content.readUInt32LE(end + 12);
    const base = directory - content.readUInt32LE(end + 16);
    if (base < 0) return null;
    for (let at = directory; at < end; ) {
      if (at + 46 > end || content.readUInt32LE(at) !== CENTRAL) return null;
      const method = content.readUInt16LE(at + 10);
      const size = content.readUInt32LE(at + 20);
      const local = base + content.readUInt32LE(at + 42);
      if (content.readUInt16LE(at + 8) & 1 || (method !== STORED && method !== DEFLATED)) return null;
      if (local + 30 + size > directory || content.readUInt32LE(local) !== LOCAL) return null;
      const start = local + 30 + content.readUInt16LE(local + 26) + content.readUInt16LE(local + 28);
      const data = content.subarray(start, start + size);
      const nameEnd = at + 46 + content.readUInt16LE(at + 28);
      const name = content.toString("utf8", at + 46, nameEnd);
      // Stored entries are charged too, since any number of them can share the same bytes.
      const read = () =>
        method === DEFLATED ? expand(budget, data) : spend(budget, size) ? data : data.subarray(0, 4096);
      if (size > 0 && entries.push({ name, read }) > MAX_LISTED) {
        budget.limitsHit.add("number of files");
        return entries;
      }
      at = nameEnd + content.readUInt16LE(at + 30) + content.readUInt16LE(at + 32);
    }
    end = base > 0 ? content.lastIndexOf(END, base - 1) : -1;
  }
  return entries.length > 0 ? entries : null;
}

async function readUnusual(visit: Visit): Promise<void> {
  let { files, encrypted } = await unpack(visit);
  if (encrypted) {
    noteEncrypted(visit, "encrypted_archive");
    const locked = (list: typeof files) => list.filter(({ content }) => content === null).length;
    for (const password of visit.passwords()) {
      if (locked(files) === 0) break;
      const attempt = (await unpack(visit, password)).files;
      if (attempt.length >= files.length && locked(attempt) < locked(files)) files = attempt;
    }
  }
  const entries = files.map(({ name, content }) => ({ name, read: () => content ?? Buffer.alloc(0) }));
  await (!encrypted && officeType(entries) ? readOffice(visit, entries) : openAll(visit, files));
}

export async function readZip(visit: Visit): Promise<string | undefined> {
  const entries = plainEntries(visit);
  if (entries === null) return void (await readUnusual(visit));
  const names = entries.map(({ name }) => name);
  for (const [marker, what, type] of PACKAGES) {
    if (!names.some((name) => marker.test(name))) continue;
    // Signed documents and add-ons have a Java manifest too.
    if (type === "application/java-archive" && !runsAs(visit.name) && !names.some((name) => /\.class\/?$/.test(name)))
      break;
    visit.note("executable", what);
    return type;
  }
  const type = officeType(entries);
  if (type) {
    await readOffice(visit, entries);
    return type;
  }
  const holder = visit.holder === "project" || isProject(names) ? "project" : "archive";
  // What could run comes first, so that no amount of filler uses up the budget before it.
  const ordered = [true, false].flatMap((runs) => entries.filter(({ name }) => (runsAs(name) !== null) === runs));
  for (const { name, read } of ordered) if (!(await visit.open({ name, content: read(), holder }))) break;
  return undefined;
}
