// winmail.dat (MS-OXTNEF): a row of attributes, some of which hold lists of MAPI properties.
import { outOfTime } from "./budget.ts";
import { BODY, readMapiBody } from "./mapi.ts";
import type { Visit } from "./visit.ts";

const ATTRIBUTE = { body: 0x800c, data: 0x800f, title: 0x8010, start: 0x9002, message: 0x9003, attachment: 0x9005 };
const PROPERTY = { data: 0x3701, longName: 0x3707 };
const TYPE = { object: 0x000d, string: 0x001e, unicode: 0x001f, guid: 0x0048, binary: 0x0102, multiple: 0x1000 };
const EIGHT_BYTES = [0x0005, 0x0006, 0x0007, 0x0014, 0x0040];
const MAX_VALUES = 10_000;

const padded = (length: number) => Math.ceil(length / 4) * 4;

/** MS-OXTNEF §2.1.3.4. A damaged list ends early, and the attributes after it are still read. */
function* properties(list: Buffer): Generator<{ id: number; type: number; value: Buffer }> {
  let at = 4;
  let values = 0;
  const next = () => {
    at += 4;
    return at <= list.length ? list.readUInt32LE(at - 4) : 0;
  };
  while (at + 4 <= list.length && values++ < MAX_VALUES) {
    const tag = next();
    const id = tag >>> 16;
    const type = tag & 0x0fff;
    if (id >= 0x8000) {
      at += 16;
      const namedByText = next() === 1;
      const length = next();
      if (namedByText) at += padded(length);
    }
    const variable = [TYPE.object, TYPE.string, TYPE.unicode, TYPE.binary].includes(type);
    for (let count = variable || tag & TYPE.multiple ? next() : 1; count > 0 && values++ < MAX_VALUES; count--) {
      const length = variable ? next() : type === TYPE.guid ? 16 : EIGHT_BYTES.includes(type) ? 8 : 4;
      // An object starts with the id of its interface.
      yield { id, type, value: list.subarray(type === TYPE.object ? at + 16 : at, at + length) };
      at += padded(length);
    }
  }
}

const nameOf = (value: Buffer, wide: boolean) => value.toString(wide ? "utf16le" : "latin1", 0, 2000).split("\0")[0];

export async function readTnef(visit: Visit): Promise<void> {
  const { content, budget } = visit;
  let name = "";
  let data: Buffer | null = null;
  const finish = async () => {
    const more = data === null || (await visit.open({ name, content: data, holder: "message" }));
    name = "";
    data = null;
    return more;
  };
  for (let at = 6; at + 9 <= content.length && !outOfTime(budget); at += 11 + content.readUInt32LE(at + 5)) {
    const attribute = content.readUInt16LE(at + 1);
    const value = content.subarray(at + 9, at + 9 + content.readUInt32LE(at + 5));
    const startsNext = attribute === ATTRIBUTE.start || (attribute === ATTRIBUTE.data && data !== null);
    if (startsNext && !(await finish())) return;
    if (attribute === ATTRIBUTE.title) name ||= nameOf(value, false) ?? "";
    if (attribute === ATTRIBUTE.data) data = value;
    if (attribute === ATTRIBUTE.body) readMapiBody(visit, BODY, false, () => value);
    if (attribute !== ATTRIBUTE.message && attribute !== ATTRIBUTE.attachment) continue;
    for (const { id, type, value: bytes } of properties(value)) {
      if (id === PROPERTY.longName) name = nameOf(bytes, type === TYPE.unicode) ?? name;
      else if (id === PROPERTY.data && bytes.length > 0) data = bytes;
      else readMapiBody(visit, id, type === TYPE.unicode, () => bytes);
    }
  }
  await finish();
}
