// What a message is recognised by when it comes again with another name in it, or with padding.
//
// Its text is reduced to phrases of three words that start with a function word (after SpotSigs: Theobald, Siddharth
// and Paepcke, 2008). Names, numbers, gibberish and word salad yield next to none. The phrases keep their order, so a
// comparison can tell a changed name from a changed paragraph, and a shared message from a shared footer.

import { boilerplateWords, functionWords } from "./fingerprint-words.ts";
import { headerValue } from "./headers.ts";
import type { Message } from "./message.ts";

/** Hashes, packed: the lengths of the first three parts of a `Sketch`, and then its parts. */
export type Fingerprint = Uint16Array;

export interface Sketch {
  readonly subject: Uint16Array;
  readonly links: Uint16Array;
  /** Two units for each file. */
  readonly files: Uint16Array;
  /**
   * Twelve bits of hash, then four that count the words since the phrase before. A count of 0 marks a sample from a
   * stretch of words that has no phrase.
   */
  readonly phrases: Uint16Array;
}

const MAX_PHRASES = 72;
const MAX_SCANNED = 6000;
const MAX_SUBJECT_WORDS = 16;
const MAX_LINKS = 3;
const MAX_SCANNED_LINKS = 40;
const MAX_FILES = 2;
/** Text with fewer phrases is terse or in a language with no word list, and any word starts a phrase. */
const MIN_PHRASES = 5;
const STRETCH = 12;
/** Smaller files are often the same by chance. */
const MIN_FILE_SIZE = 100;

const FNV_START = 0x811c9dc5 | 0;
const fnv = (hash: number, code: number) => Math.imul(hash ^ code, 0x01000193);

function hashOf(text: string): number {
  let hash = FNV_START;
  for (let at = 0; at < text.length; at++) hash = fnv(hash, text.charCodeAt(at));
  return hash;
}

export function mix(a: number, b: number): number {
  const hash = Math.imul(a ^ (a >>> 15), 0x2c1b3c6d) + b;
  return Math.imul(hash ^ (hash >>> 13), 0x297a2d39);
}

const short = (hash: number) => mix(hash, 0) >>> 16;

const [UNSEEN, SPACE, IGNORED, SPOILER, IDEOGRAPH] = [0, 1, 2, 3, 4];
/** For each UTF-16 unit, one of the kinds above or its letter in lower case. Filled in as characters are met. */
const kinds = new Uint16Array(0x10000);

function kindOf(character: string): number {
  if (/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}]/u.test(character)) return IDEOGRAPH;
  if (/\p{L}/u.test(character)) return character.toLowerCase().charCodeAt(0);
  if (/[\p{N}@/=_]/u.test(character)) return SPOILER;
  return /[\p{Z}\s,;!?()<>"|、。，]/u.test(character) ? SPACE : IGNORED;
}

const [FUNCTION_WORD, BOILERPLATE] = [1, 2];
const special = new Map([
  ...functionWords.map((word) => [hashOf(word) >> 2, FUNCTION_WORD] as const),
  ...boilerplateWords.map((word) => [hashOf(word) >> 2, BOILERPLATE] as const),
]);

const [NEWLINE, FULL_STOP, QUOTE_MARK] = [10, 46, 62];
/** A longer stretch with no full stop is no sentence, and may be the whole message. */
const MAX_SENTENCE = 30;

/**
 * Word hashes whose lowest bit tells a function word. Left out are numbers, addresses, URLs, quoted lines, and the
 * sentences that every template has.
 */
function wordsOf(text: string): number[] {
  const words: number[] = [];
  let hash = FNV_START;
  let spoilt = false;
  let starters = 0;
  let sentence = 0;
  let boilerplate = false;
  for (let at = 0, end = Math.min(text.length, MAX_SCANNED); at <= end && starters < MAX_PHRASES + 16; at++) {
    const code = at < end ? text.charCodeAt(at) : NEWLINE;
    if (kinds[code] === UNSEEN) kinds[code] = kindOf(String.fromCharCode(code));
    const kind = kinds[code] ?? SPACE;
    if (kind > IDEOGRAPH) hash = fnv(hash, kind);
    else if (kind === SPOILER) spoilt = true;
    else if (kind !== IGNORED) {
      if (hash !== FNV_START && !spoilt) {
        const role = special.get(hash >> 2);
        words.push(((hash >> 2) & ~1) | Number(role === FUNCTION_WORD));
        if (role === FUNCTION_WORD) starters++;
        boilerplate ||= role === BOILERPLATE;
      }
      hash = FNV_START;
      spoilt = false;
      // Scripts without spaces have no function words to find: every third character stands in for one.
      if (kind === IDEOGRAPH) words.push((code << 1) | Number(code % 3 === 0));
      const before = at === 0 ? NEWLINE : text.charCodeAt(at - 1);
      if (code === NEWLINE || before === FULL_STOP) {
        if (boilerplate && words.length - sentence <= MAX_SENTENCE) words.length = sentence;
        sentence = words.length;
        boilerplate = false;
      }
      if (code === QUOTE_MARK && before === NEWLINE) {
        const next = text.indexOf("\n", at);
        at = next < 0 ? end : next;
      }
    }
  }
  return words;
}

function phrasesOf(words: readonly number[], anyWord: boolean): number[] {
  const phrases: number[] = [];
  const hashAt = (at: number) => short(mix(mix(words[at] ?? 0, words[at + 1] ?? 0), words[at + 2] ?? 0)) & 0xfff0;
  for (let at = 0, before = -1; at + 2 < words.length && phrases.length < MAX_PHRASES; at++) {
    if (!anyWord && ((words[at] ?? 0) & 1) === 0) continue;
    if (at - before >= STRETCH) phrases.push(hashAt(at - STRETCH / 2));
    phrases.push(hashAt(at) | Math.min(at - before, 15));
    before = at;
  }
  return phrases;
}

const TEMPLATE_LINK = /unsub|opt.?out|remove|abmeld|privacy|terms|preferences|listinfo/i;

/**
 * Where the message wants its reader to go: each site, and the first word of the path, since the rest often differs for
 * each recipient. Many links are a template's, and tell nothing.
 */
function linksOf({ links }: Message): number[] {
  const found = new Set<number>();
  for (const { domain, host, target, text } of links.slice(0, MAX_SCANNED_LINKS)) {
    const start = target.indexOf("/", 8);
    const path = start < 0 ? "" : target.slice(start, start + 24);
    if (path.length <= 1 || TEMPLATE_LINK.test(path) || TEMPLATE_LINK.test(text)) continue;
    found.add(short(mix(hashOf(domain ?? host), hashOf(/^\/([a-z-]+)[/?]/.exec(path)?.[1] ?? ""))));
    if (found.size > MAX_LINKS) return [];
  }
  return [...found];
}

export function fingerprintOf(message: Message): Fingerprint {
  const words = wordsOf(message.text);
  const natural = phrasesOf(words, false);
  const phrases = natural.length >= MIN_PHRASES ? natural : phrasesOf(words, true);
  // A reply has the subject and often the links of another message.
  const reply = headerValue(message.headers, "in-reply-to") !== null;
  const title = message.subject.slice(0, reply ? 0 : 300).replace(/^(?:\s*(?:re:|fwd?:|\[[^\]]*\]))+/i, "");
  const subject = [...new Set(wordsOf(title).map(short))].slice(0, MAX_SUBJECT_WORDS);
  const links = reply ? [] : linksOf(message);
  // A picture within text is a logo; with no text, it is the message.
  const files = message.attachments
    .filter(({ size, inline }) => size >= MIN_FILE_SIZE && (!inline || natural.length < MIN_PHRASES))
    .slice(0, MAX_FILES)
    .flatMap(({ sha256 }) => [0, 4].map((at) => Number.parseInt(sha256.slice(at, at + 4), 16)));
  return new Uint16Array([subject.length, links.length, files.length].concat(subject, links, files, phrases));
}

export function sketchOf(fingerprint: Fingerprint): Sketch {
  const links = 3 + (fingerprint[0] ?? 0);
  const files = links + (fingerprint[1] ?? 0);
  const phrases = files + (fingerprint[2] ?? 0);
  return {
    subject: fingerprint.subarray(3, links),
    links: fingerprint.subarray(links, files),
    files: fingerprint.subarray(files, phrases),
    phrases: fingerprint.subarray(phrases),
  };
}
