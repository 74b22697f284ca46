// 7z, RAR, ISO 9660, tar, CAB and LHA through libarchive, and gzip through zlib.
import { messageOf } from "../../config/failure.ts";
import { type Budget, expand, limits, outOfTime, room, spend, withinTime } from "./budget.ts";
import { noteEncrypted } from "./encrypted.ts";
import { isProject } from "./names.ts";
import type { Member, Visit } from "./visit.ts";

const CHUNK = 2 ** 20;
/** Shorter than any archive with a file in it. */
const MIN_LENGTH = 64;
/** Logs and tables pack 10 to 50 times. */
const BOMB_RATIO = 200;

type Unpacked = Pick<Member, "name" | "content">;

/** Reads to the end, since the size that an entry declares is not to be trusted. */
function readEntry(budget: Budget, read: (size: number) => Int8Array): { content: Buffer; whole: boolean } {
  const chunks: Int8Array[] = [];
  const most = room(budget);
  let length = 0;
  let ended = false;
  while (!ended && length <= most && !outOfTime(budget)) {
    const chunk = read(CHUNK);
    chunks.push(chunk);
    length += chunk.length;
    ended = chunk.length === 0;
  }
  const whole = spend(budget, length) && ended;
  const kept = whole ? chunks : chunks.slice(0, 1);
  return { content: Buffer.concat(kept.map((chunk) => new Uint8Array(chunk.buffer))), whole };
}

export async function unpack(visit: Visit, password?: string): Promise<{ files: Unpacked[]; encrypted: boolean }> {
  const { budget, content } = visit;
  const files: Unpacked[] = [];
  let encrypted = false;
  if (content.length < MIN_LENGTH) return { files, encrypted };
  const { ArchiveReader, libarchiveWasm } = await import("libarchive-wasm");
  // An instance for each archive: a trap leaves the heap in any state, and WebAssembly memory never shrinks.
  const library = await libarchiveWasm();
  const readAll = () => {
    const reader = new ArchiveReader(
      library,
      new Int8Array(content.buffer, content.byteOffset, content.length),
      password,
    );
    for (let entry = reader.nextEntry(), count = 0; entry && !outOfTime(budget); entry = reader.nextEntry()) {
      if (++count > 2 * limits.files) {
        budget.limitsHit.add("number of files");
        break;
      }
      if (entry.getFiletype() === "Directory") continue;
      const name = entry.getPathname();
      const locked = entry.isEncrypted();
      encrypted ||= locked;
      try {
        const { content, whole } = readEntry(budget, (size) => reader.readData(size));
        files.push({ name, content });
        // In a solid archive, the way to the next entry is through the rest of this one.
        if (!whole) break;
      } catch (error) {
        if (!locked && /truncated/i.test(messageOf(error))) break;
        if (!locked && /unsupported|not supported/i.test(messageOf(error))) budget.limitsHit.add("compression method");
        files.push({ name, content: null });
      }
    }
    encrypted ||= reader.hasEncryptedData() === true || /encrypt/i.test(library.error_string(reader.archive));
  };
  try {
    withinTime(budget, readAll);
  } catch {
    // The binding traps on whatever libarchive can't open. What was read until then stands.
  }
  return { files, encrypted };
}

/** Runs the reading of an archive, and notes one that expands out of all proportion. */
export async function watchingForBomb<T>(visit: Visit, read: () => Promise<T>): Promise<T> {
  const { budget } = visit;
  const before = budget.bytes;
  const result = await read();
  const made = before - budget.bytes;
  if (made > limits.fileBytes && made > BOMB_RATIO * visit.content.length && budget.limitsHit.has("expanded size")) {
    visit.note("archive_bomb", `it expands over ${BOMB_RATIO} times, and past the limit`);
  }
  return result;
}

export async function openAll(visit: Visit, files: readonly Unpacked[]): Promise<void> {
  const holder = visit.holder === "project" || isProject(files.map(({ name }) => name)) ? "project" : "archive";
  for (const file of files) if (!(await visit.open({ ...file, holder }))) return;
}

export async function readArchive(visit: Visit): Promise<void> {
  const { files, encrypted } = await unpack(visit);
  if (encrypted) noteEncrypted(visit, "encrypted_archive");
  await openAll(visit, files);
}

const withoutSuffix = (name: string) => name.replace(/\.[^.]*$/, "");

/** bzip2 and xz. libarchive reads them only around a tar, so any other file in them is known by its name alone. */
export async function readCompressed(visit: Visit): Promise<void> {
  const { files } = await unpack(visit);
  await openAll(visit, files.length > 0 ? files : [{ name: withoutSuffix(visit.name), content: null }]);
}

/** RFC 1952. */
export async function readGzip(visit: Visit): Promise<void> {
  const { content, budget } = visit;
  const named = (content.readUInt8(3) & 0x0c) === 0x08;
  const stored = named ? content.toString("latin1", 10, 1034).split("\0")[0] : "";
  const name = stored || (/\.svgz$/i.test(visit.name) ? visit.name.slice(0, -1) : withoutSuffix(visit.name));
  await openAll(visit, [{ name, content: expand(budget, content, "gzip") }]);
}
