// The encodings of PDF streams (ISO 32000-1 §7.4).
import { type Budget, expand } from "./budget.ts";
import { fromHex, type Value } from "./pdf-syntax.ts";

const MAX_FILTERS = 8;
const MAX_ASCII = 8 * 2 ** 20;

const upTo = (data: Buffer, mark: string) => data.toString("latin1").split(mark, 1).join("");

function fromAscii85(text: string): Buffer {
  const digits = text.replace(/[^!-uz]+/g, "").replaceAll("z", "!!!!!");
  const out = Buffer.alloc(Math.ceil(digits.length / 5) * 4);
  for (let at = 0; at < digits.length; at += 5) {
    let group = 0;
    for (let n = at; n < at + 5; n++) group = group * 85 + (n < digits.length ? digits.charCodeAt(n) - 33 : 84);
    out.writeUInt32BE(group >>> 0, (at / 5) * 4);
  }
  return out.subarray(0, Math.floor((digits.length * 4) / 5));
}

function applyFilter(budget: Budget, data: Buffer, filter: Value): Buffer | null {
  // The zlib header is skipped so that the checksum is too, as viewers do.
  if (filter === "FlateDecode" || filter === "Fl") return expand(budget, data.subarray(2));
  if (filter === "DCTDecode" || filter === "Crypt") return data;
  if (data.length > MAX_ASCII) return null;
  if (filter === "ASCIIHexDecode" || filter === "AHx") return fromHex(upTo(data, ">"));
  return filter === "ASCII85Decode" || filter === "A85" ? fromAscii85(upTo(data, "~>")) : null;
}

/** A JPEG stays one. Null if a filter is not known. */
export function applyFilters(budget: Budget, data: Buffer, filters: readonly Value[]): Buffer | null {
  if (filters.length > MAX_FILTERS) return null;
  return filters.reduce<Buffer | null>((last, filter) => last && applyFilter(budget, last, filter), data);
}
