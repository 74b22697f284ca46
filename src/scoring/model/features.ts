// A message as the model sees it: groups of hashed features, each feature present or absent.
// Any change here or in traits.ts needs a new model (`npm run train-model`); a test notices when one is missing.
import type { Reading } from "../reading/reading.ts";
import { isUnspaced } from "../text/fold.ts";
import { craftOf, identitiesOf, structureOf, topicsOf } from "./traits.ts";

/** The shipped model has a weight for each of these. */
export const SHIPPED_SLOTS = 2 ** 20;
/** Identities have slots of their own, past the shipped ones. */
export const ALL_SLOTS = SHIPPED_SLOTS + 2 ** 18;

export interface Group {
  /** The value of each of the group's features. */
  readonly value: number;
  readonly slots: readonly number[];
}

export const groupNames = [
  "letters",
  "words",
  "heading",
  "topics",
  "structure",
  "craft",
  "findings",
  "identities",
] as const;
export type GroupName = (typeof groupNames)[number];

/** Plain data, which survives JSON. */
export type Features = Readonly<Record<GroupName, Group>>;

const SPACE = 0x20;
const LETTERS_READ = 1000;
const BODY = 0x1b873593;
const HEADING = 0x2c1b3c6d;

const mix = (hash: number, code: number) => Math.imul(hash ^ code, 0x01000193);

function slotOf(hash: number): number {
  return Math.imul(hash ^ (hash >>> 15), 0x85ebca6b) >>> 12;
}

/** All digits count as one, which keeps dates and serial numbers out of the model. */
function codeAt(text: string, at: number): number {
  const code = text.charCodeAt(at);
  return code > 0x30 && code <= 0x39 ? 0x30 : code;
}

export function statementSlot(statement: string): number {
  let hash = 0;
  for (let at = 0; at < statement.length; at++) hash = mix(hash, statement.charCodeAt(at));
  return slotOf(hash);
}

export const identitySlot = (identity: string) => SHIPPED_SLOTS + (statementSlot(identity) >> 2);

const seen = new Int32Array(2 ** 14);

/** Drops repeats, in place. */
function distinct(slots: number[]): number[] {
  const mask = (1 << Math.min(14, 33 - Math.clz32(slots.length))) - 1;
  seen.fill(-1, 0, mask + 1);
  let kept = 0;
  for (let index = 0; index < slots.length; index++) {
    const slot = slots[index] ?? 0;
    let at = slot & mask;
    while (seen[at] !== -1 && seen[at] !== slot) at = (at + 1) & mask;
    if (seen[at] !== slot) slots[kept++] = slot;
    seen[at] = slot;
  }
  slots.length = kept;
  return slots;
}

/** Runs of four letters, or of two where one character is a word. */
function letterSlots(folded: string, seed: number): number[] {
  const slots: number[] = [];
  let [first, second, third] = [codeAt(folded, 0), codeAt(folded, 1), codeAt(folded, 2)];
  for (let at = 3, end = Math.min(folded.length, LETTERS_READ); at < end; at++) {
    const fourth = codeAt(folded, at);
    const pair = mix(mix(seed, first), second);
    slots.push(slotOf(isUnspaced(first) ? pair : mix(mix(pair, third), fourth)));
    first = second;
    second = third;
    third = fourth;
  }
  return slots;
}

/** Each word, and each pair of neighbours. */
function wordSlots(folded: string, seed: number): number[] {
  const slots: number[] = [];
  let previous = 0;
  let hash = ~seed;
  for (let at = 1; at < folded.length; at++) {
    const code = codeAt(folded, at);
    if (code !== SPACE) hash = mix(hash, code);
    if (hash === ~seed || (code !== SPACE && !isUnspaced(code))) continue;
    if (code === SPACE) slots.push(slotOf(hash));
    if (previous !== 0) slots.push(slotOf(mix(Math.imul(previous, 31), hash)));
    previous = hash;
    hash = ~seed;
  }
  return slots;
}

/** The slots that one word fills in each group of text. */
export function slotsOfWord(word: string, place: "heading" | "body"): [GroupName, number[]][] {
  const folded = ` ${word} `;
  return place === "heading"
    ? [["heading", [...letterSlots(folded, HEADING), ...wordSlots(folded, HEADING)]]]
    : [
        ["letters", letterSlots(folded, BODY)],
        ["words", wordSlots(folded, BODY)],
      ];
}

/** Long texts weigh no more than middling ones. `floor` keeps the few words of a short one from counting as much. */
function scaled(all: number[], weight: number, floor: number): Group {
  const slots = distinct(all);
  return { value: weight / Math.sqrt(slots.length + floor), slots };
}

export function extractFeatures(reading: Reading, codes: readonly string[]): Features {
  const { prose, sender } = reading;
  const heading = [sender.foldedName, prose.foldedSubject.slice(1)].join("");
  const text = prose.folded;
  return {
    letters: scaled(letterSlots(text, BODY), 1, 100),
    words: scaled(wordSlots(text, BODY), 1, 40),
    heading: scaled(letterSlots(heading, HEADING).concat(wordSlots(heading, HEADING)), 0.6, 30),
    topics: scaled(topicsOf(reading).map(statementSlot), 0.6, 10),
    structure: { value: 0.18, slots: structureOf(reading).map(statementSlot) },
    craft: { value: 0.1, slots: craftOf(reading).map(statementSlot) },
    findings: { value: 0.18, slots: codes.map(statementSlot) },
    identities: { value: 0.6, slots: identitiesOf(reading).map(identitySlot) },
  };
}
