// Text reduced to what it says: lower case, no accents, no invisible or decorative characters, one space between words.
import { createRequire } from "node:module";

const UNSEEN = 0;
const DROP = 1;
const SPACE = 0x20;
/** Folded forms by UTF-16 unit, filled in as characters are met. */
const table = new Uint16Array(0x10000);

function foldCharacter(character: string): number {
  if (/[\u0300-\u036f]|\p{Cf}|\p{Default_Ignorable_Code_Point}/u.test(character)) return DROP;
  const plain = character.normalize("NFKC").toLowerCase();
  if (!/^[\p{L}\p{N}\p{M}]/u.test(plain) || character === "™") return SPACE;
  // Only Latin, Greek and Cyrillic lose their marks: kana and Hangul would become other letters.
  const code = (plain < "\u0500" || /^[\u1e00-\u1fff]/.test(plain) ? plain.normalize("NFD") : plain).charCodeAt(0);
  return code >= 0xd800 && code <= 0xdfff ? SPACE : code;
}

let confusables: Readonly<Record<string, string>> | undefined;

/** Replaces letters with the Latin ones that they look like (Unicode TS #39). ASCII is left alone. */
export function latinised(text: string): string {
  confusables ??= createRequire(import.meta.url)("unhomoglyph/data.json") as Record<string, string>;
  return text.replace(/[^\0-\x7f]/gu, (character) => confusables?.[character] ?? character);
}

/** Latin letters beside Greek or Cyrillic ones. */
export const MIXED_SCRIPT = /[a-z][\u03b1-\u03c9\u0430-\u052f]|[\u03b1-\u03c9\u0430-\u052f][a-z]/;

const units = new Uint16Array(16 * 1024);
const unitBytes = Buffer.from(units.buffer);
const MAX_UNITS = units.length - 2;

/** The folded text with a space at each end. Input past 16,000 characters is left out. */
export function foldLetters(text: string): string {
  let length = 1;
  let last = SPACE;
  units[0] = SPACE;
  for (let at = 0, end = Math.min(text.length, MAX_UNITS); at < end; at++) {
    const code = text.charCodeAt(at);
    let folded = table[code] ?? SPACE;
    if (folded === UNSEEN) {
      // Past the basic plane, only the mathematical alphabets and the tag characters matter.
      if (code === 0xd835 || code === 0xdb40) folded = foldCharacter(text.slice(at, ++at + 1));
      else folded = table[code] = foldCharacter(text.charAt(at));
    }
    if (folded === DROP || (folded === SPACE && last === SPACE)) continue;
    units[length++] = last = folded;
  }
  if (last !== SPACE) units[length++] = SPACE;
  return unitBytes.toString("utf16le", 0, length * 2);
}

/** Also undoes foreign letters that stand in for Latin ones within a word. */
export function unmixed(folded: string): string {
  if (!MIXED_SCRIPT.test(folded)) return folded;
  return folded.replace(/[^ ]+/g, (word) => (MIXED_SCRIPT.test(word) ? latinised(word).toLowerCase() : word));
}

export function fold(text: string): string {
  return unmixed(foldLetters(text));
}

/** Chinese, Japanese and Korean, where a phrase may start anywhere. */
export function isUnspaced(code: number): boolean {
  return code >= 0x2e80;
}
