// Honeypots are counted many to a row. With a row each, a year of 10,000 honeypots would be some 100,000 rows to group;
// like this it is a few thousand short arrays to add up.
import { DAY } from "./grains.ts";
import type { ThreatCounts } from "./tally.ts";

export const honeypotGrains = [64 * DAY, 8 * DAY, DAY];

/** As many as keep a row under the 1,000 bytes past which SQLite gives it an overflow page. */
const PAGE_HONEYPOTS = 56;
const SLOT_BYTES = 16;
export const PAGE_BYTES = PAGE_HONEYPOTS * SLOT_BYTES;

export const pageOf = (honeypot: number) => Math.floor(honeypot / PAGE_HONEYPOTS);
export const honeypotsOn = (page: number) =>
  Array.from({ length: PAGE_HONEYPOTS }, (_, at) => page * PAGE_HONEYPOTS + at);
export const viewOf = (page: Uint8Array): DataView => new DataView(page.buffer, page.byteOffset, page.byteLength);
export const emptyPage = (): DataView => new DataView(new ArrayBuffer(PAGE_BYTES));

const offsetOf = (honeypot: number) => (honeypot % PAGE_HONEYPOTS) * SLOT_BYTES;

function addAt(page: DataView, offset: number, amount: number): void {
  page.setInt32(offset, page.getInt32(offset, true) + amount, true);
}

export function readSlot(page: DataView, honeypot: number): ThreatCounts {
  const at = offsetOf(honeypot);
  return {
    emails: page.getInt32(at, true),
    malware: page.getInt32(at + 4, true),
    phishing: page.getInt32(at + 8, true),
    spam: page.getInt32(at + 12, true),
  };
}

export function addToSlot(page: DataView, honeypot: number, counts: ThreatCounts, sign = 1): void {
  const at = offsetOf(honeypot);
  addAt(page, at, sign * counts.emails);
  addAt(page, at + 4, sign * counts.malware);
  addAt(page, at + 8, sign * counts.phishing);
  addAt(page, at + 12, sign * counts.spam);
}

/** `pages` may be several, one after another. */
export function addPages(sum: DataView, pages: DataView): void {
  const { byteLength } = pages;
  for (let offset = 0; offset < PAGE_BYTES; offset += 4) {
    let amount = 0;
    for (let at = offset; at < byteLength; at += PAGE_BYTES) amount += pages.getInt32(at, true);
    addAt(sum, offset, amount);
  }
}
