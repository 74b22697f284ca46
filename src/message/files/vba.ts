// The source code in a VBA module stream (MS-OVBA §2.4.1).

const CHUNK = 4096;
const MAX_SOURCE = 256 * CHUNK;
/** Every module opens with "Attribute VB_Name", of which the first eight letters can only be literals. */
const OPENING = Buffer.from("\0Attribut", "latin1");

const AUTORUN = /\b(?:Auto_?(?:Open|Close|Exec)|(?:Document|Workbook)_(?:Open|Close|Activate))\b/i;
const REACHES_OUT =
  /\b(?:Shell(?:Execute\w?)?|URLDownloadToFile\w?|XMLHTTP|WinHttpRequest|ADODB\.Stream|powershell|Win32_Process|VirtualAlloc|CallByName)\b/i;

function expandChunk(chunk: Buffer): Buffer {
  const out = Buffer.alloc(CHUNK);
  let length = 0;
  for (let at = 0; at < chunk.length && length < CHUNK; ) {
    const flags = chunk.readUInt8(at++);
    for (let bit = 0; bit < 8 && at < chunk.length; bit++) {
      if (((flags >> bit) & 1) === 0) {
        out[length++] = chunk.readUInt8(at++);
        continue;
      }
      const token = chunk.readUInt8(at) | ((chunk[at + 1] ?? 0) << 8);
      at += 2;
      const countBits = 16 - Math.max(4, 32 - Math.clz32(length - 1));
      const distance = (token >> countBits) + 1;
      const end = Math.min(CHUNK, length + (token & ((1 << countBits) - 1)) + 3);
      for (; length < end; length++) out[length] = out[length - distance] ?? 0;
    }
  }
  return out.subarray(0, length);
}

export function sourceOf(stream: Buffer): string {
  let source = "";
  for (let at = stream.lastIndexOf(OPENING) - 2; at >= 0 && at + 2 < stream.length && source.length < MAX_SOURCE; ) {
    const header = stream.readUInt16LE(at);
    const chunk = stream.subarray(at + 2, at + 3 + (header & 0x0fff));
    source += (header & 0x8000 ? expandChunk(chunk) : chunk).toString("latin1");
    at += 2 + chunk.length;
  }
  return source;
}

/** What shows that a project both starts by itself and runs or fetches something. */
export function autorunIn(source: string): string | null {
  const [trigger] = AUTORUN.exec(source) ?? [];
  const [call] = REACHES_OUT.exec(source) ?? [];
  return trigger && call ? `${trigger} with ${call}` : null;
}
