// Whether two messages are the same mailing. Personalisation changes a phrase here and there, and padding stands
// before or after the message. Different mail in one template has a whole passage of its own within the shared text.
import { mix, type Sketch } from "../../message/fingerprint.ts";

/** The phrases that a name, a company or an amount can change in a row. */
const PERSONAL_RUN = 3;
/** The words that a greeting can have. */
const GREETING = 11;

interface Overlap {
  readonly shared: number;
  /** The phrases of its own up to the last shared one, and the longest run of them. */
  readonly own: number;
  readonly run: number;
  /** The words before the first shared phrase. */
  readonly lead: number;
  /** Before the end of the shared text, it has a stretch of its own words that yield no phrase. */
  readonly stretch: boolean;
}

const present = new Uint8Array(4096);

/** How `phrases` stand to `other`. One that both have may be chance, and so may two after a long run of others. */
function overlap(phrases: Uint16Array, other: Uint16Array): Overlap {
  for (const phrase of other) present[phrase >> 4] = 1;
  let [shared, own, run, lead, open] = [0, 0, 0, 0, 0];
  let [stretch, openStretch] = [false, false];
  for (let at = 0; at < phrases.length; ) {
    let end = at;
    while (end < phrases.length && present[(phrases[end] ?? 0) >> 4]) end++;
    if (shared === 0) lead += (phrases[at] ?? 0) & 15;
    if (end - at < (open > PERSONAL_RUN ? 3 : 2)) {
      if (((phrases[at] ?? 0) & 15) > 0) open++;
      else openStretch ||= end === at;
      at++;
      continue;
    }
    shared += end - at;
    own += open;
    stretch = openStretch;
    run = Math.max(run, open);
    open = 0;
    at = end;
  }
  for (const phrase of other) present[phrase >> 4] = 0;
  return { shared, own, run, lead, stretch };
}

/** Whether two small sets have half of all their members in common, or else most of the smaller one. */
function alike(a: Uint16Array, b: Uint16Array): boolean {
  let common = 0;
  for (const each of a) if (b.includes(each)) common++;
  const smaller = Math.min(a.length, b.length);
  if (common >= Math.max(2, Math.min(3, smaller), 0.6 * smaller)) return true;
  return common > 0 && 2 * common >= a.length + b.length - common;
}

/** Text with no function words to speak of has a phrase at every word. */
const isTerse = ({ phrases }: Sketch) => phrases.every((phrase) => (phrase & 15) <= 1);

export function sameMailing(a: Sketch, b: Sketch): boolean {
  const subject = alike(a.subject, b.subject);
  const links = alike(a.links, b.links);
  const file = a.files.length > 0 && a.files.join() === b.files.join();
  const shorter = Math.min(a.phrases.length, b.phrases.length);
  const longer = Math.max(a.phrases.length, b.phrases.length);
  if (longer < 3) {
    const nothingElse = a.links.length + b.links.length + a.files.length + b.files.length === 0;
    return file || (subject && (links || (nothingElse && a.subject.length >= 3)));
  }

  const [x, y] = [overlap(a.phrases, b.phrases), overlap(b.phrases, a.phrases)];
  const shared = Math.min(x.shared, y.shared);
  const own = Math.max(x.own, y.own);
  const run = Math.max(x.run, y.run);
  const lead = Math.max(x.lead, y.lead);
  if (file && (subject || shared >= shorter / 3)) return true;
  if (isTerse(a) && isTerse(b)) {
    // Nothing tells such text from random words, so more rests on the subject and the links.
    if (subject && links) return true;
    if ((subject || links) && shared >= 5 && lead <= GREETING) return true;
  }
  if (shared < 3) return false;
  // One has the other's text, with something of its own before it.
  if (subject && links && shared >= 0.6 * shorter && Math.min(x.own, y.own) <= 0.25 * shared) return true;
  if (run > (subject ? PERSONAL_RUN + 2 : PERSONAL_RUN) || own > shared * (subject || links ? 0.6 : 0.35)) return false;
  // Such a stretch is padding, or else a terse body in a template.
  if (!subject && !links && ((x.stretch && y.stretch) || ((x.stretch || y.stretch) && lead > GREETING))) return false;
  // What follows the shared text is padding, or else the shared text is a mere preamble.
  if (shared >= 0.7 * longer || (shared >= 0.55 * longer && own > 0.2 * shared)) return shared >= 6 || subject || links;
  return shared >= (subject && links ? 6 : subject || links ? 14 : 40);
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
