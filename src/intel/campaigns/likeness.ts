// Whether two messages are the same mailing. Personalisation changes a phrase here and there, and padding stands
// before or after the message. Different mail in one template has a whole passage of its own within the shared text.
import { mix, type Sketch } from "../../message/fingerprint.ts";

/** The phrases that a name, a company or an amount can change in a row. */
const PERSONAL_RUN = 3;
/** The words that a greeting can have. */
const GREETING = 10;

interface Overlap {
  readonly shared: number;
  /** The phrases of its own up to the last shared one, and the longest run of them. */
  readonly own: number;
  readonly run: number;
  /** The words before the first shared phrase. */
  readonly lead: number;
}

const present = new Uint8Array(4096);

/** How `phrases` stand to `other`. A phrase that both have counts only next to another, since one may be chance. */
function overlap(phrases: Uint16Array, other: Uint16Array): Overlap {
  for (const phrase of other) present[phrase >> 4] = 1;
  const has = (at: number) => at >= 0 && at < phrases.length && present[(phrases[at] ?? 0) >> 4] === 1;
  let [shared, own, run, lead, open] = [0, 0, 0, 0, 0];
  for (let at = 0; at < phrases.length; at++) {
    if (shared === 0) lead += (phrases[at] ?? 0) & 15;
    if (has(at) && (has(at - 1) || has(at + 1) || phrases.length === 1)) {
      shared++;
      own += open;
      run = Math.max(run, open);
      open = 0;
    } else open++;
  }
  for (const phrase of other) present[phrase >> 4] = 0;
  return { shared, own, run, lead };
}

/** The Jaccard index of two small sets; 0 if either is empty. */
function resemblance(a: Uint16Array, b: Uint16Array): number {
  let common = 0;
  for (const each of a) if (b.includes(each)) common++;
  return common === 0 ? 0 : common / (a.length + b.length - common);
}

export function sameMailing(a: Sketch, b: Sketch): boolean {
  const subject = resemblance(a.subject, b.subject) >= 0.5;
  const links = resemblance(a.links, b.links) >= 0.5;
  const file = resemblance(a.files, b.files) === 1;
  const shorter = Math.min(a.phrases.length, b.phrases.length);
  const longer = Math.max(a.phrases.length, b.phrases.length);
  if (longer < 3) return file || (subject && (links || a.links.length + b.links.length === 0) && bare(a, b));

  const [x, y] = [overlap(a.phrases, b.phrases), overlap(b.phrases, a.phrases)];
  const shared = Math.min(x.shared, y.shared);
  const own = Math.max(x.own, y.own);
  const run = Math.max(x.run, y.run);
  if (file && (subject || shared >= shorter / 3)) return true;
  if (shared < 3) return false;
  // Random words before the message yield the odd phrase, and terse text has nothing to tell them from a body.
  if (subject && links && shared >= 0.6 * shorter && Math.min(x.own, y.own) <= 0.25 * shared) return true;
  if (run > (subject ? PERSONAL_RUN + 2 : PERSONAL_RUN) || own > shared * (subject ? 0.6 : 0.35)) return false;
  if (!subject && !links && Math.max(x.lead, y.lead) > GREETING + 2 * PERSONAL_RUN) return false;
  // What follows the shared text is padding, or else the shared text is a mere preamble.
  if (shared >= 0.7 * longer) return shared >= 6 || subject || links;
  if (subject && links) return true;
  return subject ? shared >= 8 : shared >= 40 || (links && shared >= 12 && shared >= 0.5 * shorter);
}

/** With no text to go by, the subject must say something, and the files must not differ. */
function bare(a: Sketch, b: Sketch): boolean {
  return a.files.length + b.files.length === 0 && (a.links.length > 0 || a.subject.length >= 3);
}

/** The phrases within which a message that has been padded at the end still has its own text. */
const OPENING = 16;
const PICKS = 4;

/** Hashes of which two messages of one mailing very likely share some. The most telling come first. */
export function keysOf({ subject, links, files, phrases }: Sketch): number[] {
  const all = (units: Uint16Array, salt: number) => units.reduce((sum, unit) => (sum + mix(unit, salt)) | 0, 0);
  const keys = [files, subject, links].flatMap((units, salt) => (units.length > 0 ? all(units, salt + 1) : []));
  // One-permutation MinHash over runs of three phrases, for the opening and for the whole.
  const least = new Array<number>(2 * PICKS).fill(0);
  for (let at = 0; at + 2 < phrases.length; at++) {
    const hash = mix(mix((phrases[at] ?? 0) >> 4, (phrases[at + 1] ?? 0) >> 4), (phrases[at + 2] ?? 0) >> 4);
    const bin = ((hash >>> 8) % PICKS) + (at < OPENING ? 0 : PICKS);
    if (least[bin] === 0 || hash < (least[bin] ?? 0)) least[bin] = hash;
  }
  return keys.concat(least.filter(Boolean));
}
