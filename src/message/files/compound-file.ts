// The streams of a compound file (MS-CFB): the container of old Office documents, .msg, .msi and OLE objects.
// Chains and the directory may loop in a hostile file, so no sector or entry is followed twice.

export interface Stream {
  /** The names of the storages that hold it, each followed by a slash. */
  readonly folder: string;
  readonly name: string;
  read(): Buffer;
}

export interface CompoundFile {
  /** The root's class id, as the hex of its bytes. */
  readonly classId: string;
  readonly streams: readonly Stream[];
}

const ENTRY_BYTES = 128;
const MINI_SECTOR = 64;
const MINI_CUTOFF = 4096;
const MAX_ENTRIES = 20_000;
const MAX_PATH = 1000;
const STREAM = 2;

/** Gives the chain of sectors that starts at a number. Each sector is given out once. */
function chains(sectors: Buffer, sectorBytes: number, table: Buffer): (first: number) => Buffer {
  const taken = new Uint8Array(Math.min(Math.ceil(sectors.length / sectorBytes), table.length >> 2));
  return (first) => {
    const pieces: Buffer[] = [];
    for (let sector = first; taken[sector] === 0; sector = table.readUInt32LE(sector * 4)) {
      taken[sector] = 1;
      pieces.push(sectors.subarray(sector * sectorBytes, (sector + 1) * sectorBytes));
    }
    return Buffer.concat(pieces);
  };
}

/** MS-CFB §2.5: the header lists the first 109 sectors of the table, and a chain of sectors lists the rest. */
function allocationTable(content: Buffer, sectorBytes: number): Buffer {
  const sectorAt = (sector: number) => content.subarray((sector + 1) * sectorBytes, (sector + 2) * sectorBytes);
  const needed = Math.ceil(content.length / sectorBytes / (sectorBytes / 4));
  const pieces: Buffer[] = [];
  let list = content.subarray(76, 512);
  let next = content.readUInt32LE(68);
  while (list.length >= 4 && pieces.length < needed) {
    for (let at = 0; at + 4 <= list.length; at += 4) pieces.push(sectorAt(list.readUInt32LE(at)));
    const more = sectorAt(next);
    list = more.subarray(0, -4);
    if (more.length >= 4) next = more.readUInt32LE(more.length - 4);
  }
  return Buffer.concat(pieces.slice(0, needed));
}

export function openCompoundFile(content: Buffer, tooLarge: () => void): CompoundFile {
  const sectorBytes = content.readUInt16LE(30) === 12 ? 4096 : 512;
  const chain = chains(content.subarray(sectorBytes), sectorBytes, allocationTable(content, sectorBytes));
  const directory = chain(content.readUInt32LE(48));
  const miniChain = chains(chain(directory.readUInt32LE(116)), MINI_SECTOR, chain(content.readUInt32LE(60)));

  const streams: Stream[] = [];
  const seen = new Set([0]);
  const waiting = [{ index: directory.readUInt32LE(76), folder: "" }];
  for (const { index, folder } of waiting) {
    const entry = directory.subarray(index * ENTRY_BYTES, (index + 1) * ENTRY_BYTES);
    if (entry.length < ENTRY_BYTES || seen.has(index)) continue;
    if (seen.add(index).size > MAX_ENTRIES || folder.length > MAX_PATH) {
      tooLarge();
      break;
    }
    const name = entry.toString("utf16le", 0, 64).split("\0")[0] ?? "";
    waiting.push({ index: entry.readUInt32LE(68), folder }, { index: entry.readUInt32LE(72), folder });
    if (entry[66] !== STREAM) {
      waiting.push({ index: entry.readUInt32LE(76), folder: `${folder}${name}/` });
      continue;
    }
    const size = entry.readUInt32LE(120);
    let bytes: Buffer | undefined;
    const read = () => {
      bytes ??= (size < MINI_CUTOFF ? miniChain : chain)(entry.readUInt32LE(116)).subarray(0, size);
      return bytes;
    };
    streams.push({ folder, name, read });
  }
  return { classId: directory.toString("hex", 80, 96), streams };
}
