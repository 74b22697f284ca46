// Finds any of thousands of phrases in folded text, in time that does not grow with their number.
import { foldLetters, isUnspaced } from "./fold.ts";

export interface Match<T> {
  readonly value: T;
  readonly text: string;
}

export type PhraseFinder<T> = (folded: string) => Match<T>[];

const SPACE = 0x20;
const step = (hash: number, code: number) => Math.imul(hash ^ code, 0x01000193);
const SEED = 0x811c9dc5 | 0;
const BITS = 19;
const slot = (hash: number) => Math.imul(hash, 0x9e3779b1) >>> (32 - BITS);

/** A phrase matches whole words, or the start of a word if it ends with `*`. */
export function phraseFinder<T>(entries: Iterable<readonly [phrase: string, value: T]>): PhraseFinder<T> {
  // One bit for the hash of every prefix ends most searches within a few characters; a second marks whole phrases.
  const marks = new Uint8Array(2 ** BITS / 4);
  const mark = (hash: number, bit: number) => {
    marks[slot(hash) >> 2] = (marks[slot(hash) >> 2] ?? 0) | (bit << ((slot(hash) & 3) * 2));
  };
  const phrases = new Map<string, T[]>();
  for (const [written, value] of entries) {
    const words = foldLetters(written).trim();
    const phrase = written.endsWith("*") || isUnspaced(words.charCodeAt(words.length - 1)) ? words : `${words} `;
    let hash = SEED;
    for (let at = 0; at < phrase.length; at++) {
      hash = step(hash, phrase.charCodeAt(at));
      mark(hash, at === phrase.length - 1 ? 3 : 1);
    }
    phrases.set(phrase, [...new Set(phrases.get(phrase)).add(value)]);
  }

  function collect(phrase: string, matches: Match<T>[]): void {
    for (const value of phrases.get(phrase) ?? []) matches.push({ value, text: phrase.trimEnd() });
  }

  function searchFrom(folded: string, start: number, matches: Match<T>[]): void {
    const spaced = !isUnspaced(folded.charCodeAt(start));
    for (let at = start, hash = SEED; at < folded.length; at++) {
      const code = folded.charCodeAt(at);
      // A Latin word also ends where Japanese or Chinese begins.
      if (spaced && isUnspaced(code)) collect(`${folded.slice(start, at)} `, matches);
      hash = step(hash, code);
      const index = slot(hash);
      const bits = ((marks[index >> 2] ?? 0) >> ((index & 3) * 2)) & 3;
      if (bits === 0) return;
      if (bits === 3) collect(folded.slice(start, at + 1), matches);
    }
  }

  return (folded) => {
    const matches: Match<T>[] = [];
    for (let at = 0, open = true; at < folded.length; at++) {
      const code = folded.charCodeAt(at);
      if (code !== SPACE && (open || isUnspaced(code))) searchFrom(folded, at, matches);
      open = code === SPACE || isUnspaced(code);
    }
    return matches;
  };
}
