// A PDF's objects, joined up. Streams and strings are decoded only on request.
import { outOfTime, spend } from "./budget.ts";
import { type Decrypt, type Encryption, unlock } from "./pdf-crypt.ts";
import { applyFilters } from "./pdf-filters.ts";
import { createParser, objectsIn, objectsInStream, type PdfObject, trailersIn } from "./pdf-objects.ts";
import type { Dictionary, Value } from "./pdf-syntax.ts";
import type { Visit } from "./visit.ts";

export interface PdfDocument {
  /** At any depth, and in any revision of the file. */
  readonly dictionaries: readonly Dictionary[];
  /** It needs a password that the message does not give. Its names are legible even then; the rest is noise. */
  readonly locked: boolean;
  /** An entry of a dictionary, with references followed. */
  get(dictionary: Value | undefined, key: string): Value;
  /** An entry that may be one value or an array of them. */
  list(dictionary: Value, key: string): Value[];
  /** A string's or a stream's bytes. Null for anything else, and for filters that are not known. */
  bytes(value: Value | undefined): Buffer | null;
}

function encryptionOf(trailer: Value, { get, list }: Pick<PdfDocument, "get" | "list">): Encryption {
  const settings = get(trailer, "Encrypt");
  const asBytes = (value: Value | undefined) => (Buffer.isBuffer(value) ? value : Buffer.alloc(0));
  const revision = Number(get(settings, "R"));
  return {
    revision,
    keyBytes: revision === 4 ? 16 : Math.min(16, Math.max(5, Number(get(settings, "Length")) >> 3)),
    aes: revision === 4 && get(get(get(settings, "CF"), "StdCF"), "CFM") === "AESV2",
    owner: asBytes(get(settings, "O")),
    user: asBytes(get(settings, "U")),
    userKey: asBytes(get(settings, "UE")),
    permissions: Number(get(settings, "P")),
    plainMetadata: get(settings, "EncryptMetadata") === 0,
    fileId: asBytes(list(trailer, "ID")[0]),
  };
}

/** Calls `each` for a value and for all that stand within it. */
function descend(value: Value, each: (value: Value) => void): void {
  each(value);
  if (value instanceof Map || Array.isArray(value)) for (const item of value.values()) descend(item, each);
}

export function openPdf({ content, budget, passwords }: Visit): PdfDocument {
  const text = content.toString("latin1");
  const parse = createParser(budget);
  const dictionaries: Dictionary[] = [];
  const byId = new Map<number, Value>();
  /** The object of each stream, and of each string that is encrypted with its object's key. */
  const owners = new Map<Value, PdfObject>();
  let decrypt: Decrypt | null = null;

  function add(object: PdfObject): void {
    if (!object.nested || !byId.has(object.id)) byId.set(object.id, object.value);
    if (object.data) owners.set(object.value, object);
    descend(object.value, (value) => value instanceof Map && dictionaries.push(value));
  }

  function resolve(value: Value | undefined = null): Value {
    return typeof value === "object" && value !== null && "id" in value ? (byId.get(value.id) ?? null) : value;
  }

  function get(dictionary: Value | undefined, key: string): Value {
    const resolved = resolve(dictionary);
    return resolved instanceof Map ? resolve(resolved.get(key)) : null;
  }

  function list(dictionary: Value, key: string): Value[] {
    const value = get(dictionary, key) ?? [];
    return Array.isArray(value) ? value.slice(0, 100).map(resolve) : [value];
  }

  function bytes(value: Value | undefined): Buffer | null {
    const resolved = resolve(value);
    const owner = owners.get(resolved);
    const stored = Buffer.isBuffer(resolved) ? resolved : owner?.data;
    if (!stored || outOfTime(budget) || !spend(budget, stored.length)) return null;
    const data = decrypt && owner ? decrypt(stored, owner.id, owner.generation) : stored;
    return applyFilters(budget, data, list(resolved, "Filter"));
  }

  const objects = [...objectsIn(content, text, parse)];
  objects.forEach(add);
  const streams = [...owners.keys()];
  const trailer = [...trailersIn(text, parse), ...streams].find((each) => get(each, "Encrypt") !== null);
  if (trailer) {
    const encryption = encryptionOf(trailer, { get, list });
    for (const password of ["", ...passwords()]) decrypt ??= unlock(encryption, password);
    for (const object of objects) descend(object.value, (value) => Buffer.isBuffer(value) && owners.set(value, object));
  }
  for (const stream of streams) {
    const first = get(stream, "First");
    if (typeof first !== "number" || first < 0) continue;
    const packed = bytes(stream)?.toString("latin1");
    if (packed === undefined) budget.limitsHit.add("PDF structure");
    else for (const object of objectsInStream(packed, Math.floor(first), parse)) add(object);
  }
  return { dictionaries, locked: trailer !== undefined && decrypt === null, get, list, bytes };
}
