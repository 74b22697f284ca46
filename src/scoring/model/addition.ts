// What `sundew train` adds to the shipped weights, and its stored form: a tag, then a slot and two weights at a time.
import { Failure } from "../../config/failure.ts";
import { ALL_SLOTS } from "./features.ts";
import type { Answers } from "./shipped.ts";

export type Addition = Answers<Float32Array>;

const TAG = "SDW1";
const ENTRY = 12;

export function encodeAddition({ unwanted, phishing }: Addition): Uint8Array {
  const slots = [];
  for (let slot = 0; slot < ALL_SLOTS; slot++) if (unwanted[slot] || phishing[slot]) slots.push(slot);
  const bytes = Buffer.alloc(TAG.length + slots.length * ENTRY);
  let at = bytes.write(TAG);
  for (const slot of slots) {
    at = bytes.writeUInt32LE(slot, at);
    at = bytes.writeFloatLE(unwanted[slot] ?? 0, at);
    at = bytes.writeFloatLE(phishing[slot] ?? 0, at);
  }
  return bytes;
}

export function decodeAddition(stored: Uint8Array): Addition {
  const bytes = Buffer.from(stored.buffer, stored.byteOffset, stored.length);
  if (bytes.toString("latin1", 0, TAG.length) !== TAG || (bytes.length - TAG.length) % ENTRY !== 0) {
    throw new Failure("conflict", "The trained model is damaged or from another version. Run `sundew train` again.");
  }
  const addition = { unwanted: new Float32Array(ALL_SLOTS), phishing: new Float32Array(ALL_SLOTS) };
  for (let at = TAG.length; at < bytes.length; at += ENTRY) {
    addition.unwanted[bytes.readUInt32LE(at)] = bytes.readFloatLE(at + 4);
    addition.phishing[bytes.readUInt32LE(at)] = bytes.readFloatLE(at + 8);
  }
  return addition;
}
